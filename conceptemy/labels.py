"""Names each group after the nearest ancestor that sets it apart."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

from .paths import Path
from .structure import Lineage


def label(groups: Sequence[Mapping[Path, Lineage]]) -> list[str]:
    """A distinct label for each group. No path may be in two of them."""
    lineages = [set(group.values()) for group in groups]
    claims = Counter(chain.from_iterable(map(_prefixes, lineages)))
    mentions = Counter(chain.from_iterable(map(_mentions, lineages)))
    labels = [_short(members, claims, mentions) for members in lineages]
    if len(set(labels)) == len(labels):
        return labels
    uses = Counter(labels)
    labels = [
        _chain(_steps(members)) if uses[text] > 1 else text
        for text, members in zip(labels, lineages, strict=True)
    ]
    # Tag names hold no spaces, so this last form cannot collide with the others.
    uses = Counter(labels)
    return [
        f"{text}, as in {'/'.join(min(group))}" if uses[text] > 1 else text
        for text, group in zip(labels, groups, strict=True)
    ]


def _prefixes(members: Iterable[Lineage]) -> set[tuple[str, ...]]:
    return {m.kinds[:end] for m in members for end in range(2, len(m.kinds) + 1)}


def _mentions(members: Iterable[Lineage]) -> set[tuple[str, str]]:
    return {(member.names[0], name) for member in members for name in member.names[1:]}


def _short(
    members: Collection[Lineage],
    claims: Counter[tuple[str, ...]],
    mentions: Counter[tuple[str, str]],
) -> str:
    steps = _steps(members)
    distinct = {member.kinds for member in members}
    last = min(map(len, distinct)) - 1
    if not last:
        return _listed(steps[0])
    depth = 1
    while depth < last and any(claims[kinds[: depth + 1]] > 1 for kinds in distinct):
        depth += 1
    tags, tag = _listed(steps[0]), min(steps[0])
    host = steps[depth + 1] if depth + 1 < len(steps) else set()
    if len(steps[depth]) > 1:
        # One host stands for all the interchangeable tags in it, if no other group is there.
        covers = len(host) == 1 and mentions[tag, min(host)] == 1
        return f"{tags} in {_listed(host if covers else steps[depth])}"
    if depth == 1 and len(host) == 1 and all(member.generic for member in members):
        return _chain(steps[:3])
    if not host or mentions[tag, min(steps[depth])] > 1 or any(m.phrase for m in members):
        return _chain(steps[: depth + 1])
    return f"{tags} in {_listed(steps[depth])}"


def _chain(steps: list[set[str]]) -> str:
    place = "/".join(_listed(names, "|") for names in reversed(steps[1:]))
    return f"{_listed(steps[0])} in {place}" if place else _listed(steps[0])


def _steps(members: Iterable[Lineage]) -> list[set[str]]:
    """The names at each distance from the hit, as far as all members go."""
    return list(map(set, zip(*[member.names for member in members], strict=False)))


def _listed(names: set[str], separator: str = ", ") -> str:
    ordered = sorted(names)
    return separator.join(ordered if len(ordered) <= 3 else [*ordered[:2], "…"])
