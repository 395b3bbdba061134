"""Names each group after the nearest ancestor that sets it apart."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from .paths import Path
from .structure import Lineage


def label(groups: Sequence[Mapping[Path, Lineage]]) -> list[str]:
    """A distinct label for each group. No path may be in two of them."""
    lineages = [set(group.values()) for group in groups]
    claims = Counter(prefix for members in lineages for prefix in _prefixes(members))
    labels = [_short(members, claims) for members in lineages]
    uses = Counter(labels)
    labels = [
        _long(members) if uses[text] > 1 else text
        for text, members in zip(labels, lineages, strict=True)
    ]
    # Tag names hold no spaces, so this last form cannot collide with the others.
    uses = Counter(labels)
    return [
        f"{text}, as in {'/'.join(min(group))}" if uses[text] > 1 else text
        for text, group in zip(labels, groups, strict=True)
    ]


def _prefixes(members: Iterable[Lineage]) -> set[tuple[str, ...]]:
    distinct = {member.kinds for member in members}
    return {kinds[:end] for kinds in distinct for end in range(2, len(kinds) + 1)}


def _short(members: Collection[Lineage], claims: Counter[tuple[str, ...]]) -> str:
    steps = _steps(members)
    if len(steps) == 1:
        return _listed(steps[0])
    distinct = {member.kinds for member in members}
    depth = next(
        (d for d in range(1, len(steps)) if all(claims[kinds[: d + 1]] == 1 for kinds in distinct)),
        len(steps) - 1,
    )
    place = _listed(steps[depth])
    if depth + 1 < len(steps) and len(steps[depth + 1]) == 1:
        host = _listed(steps[depth + 1])
        if len(steps[depth]) > 1:
            place = host  # It covers all the interchangeable tags below it.
        elif depth == 1 and all(member.generic and member.reach for member in members):
            place = f"{host}/{place}"
    return f"{_listed(steps[0])} in {place}"


def _long(members: Collection[Lineage]) -> str:
    tags, *ancestors = _steps(members)
    place = "/".join(_listed(names, "|") for names in reversed(ancestors))
    return f"{_listed(tags)} in {place}" if place else _listed(tags)


def _steps(members: Iterable[Lineage]) -> list[set[str]]:
    """The names at each distance from the hit, as far as all members go."""
    return [set(names) for names in zip(*{member.names for member in members}, strict=False)]


def _listed(names: set[str], separator: str = ", ") -> str:
    ordered = sorted(names)
    return separator.join(ordered if len(ordered) <= 3 else [*ordered[:2], "…"])
