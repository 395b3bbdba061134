"""Hands the distinct contexts of the hits to conceptemy, and maps its groups back to hits."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

import conceptemy
from conceptemy import Context, Group, Key, Path, Structure
from xmlsearch.arrays import Bools, Ints, Numbering, distinct
from xmlsearch.index import Part, Snapshot
from xmlsearch.index.hits import Hits
from xmlsearch.index.summary import summary
from xmlsearch.search.places import context_at, place_of
from xmlsearch.search.result import HitGroup, PathCount

type _PathAndValue = tuple[int, bytes | None]  # None for an element that lacks its path's key


class _Reach(NamedTuple):
    """Where a hit's key is."""

    attribute: str
    steps_up: int


class _Paths:
    """What grouping knows of a snapshot's paths, each worked out on first use."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.structure = structure = Structure(summary(snapshot))
        paths = snapshot.paths
        self.context = cache(lambda number: _context(paths, structure.key, number))


def _context(paths: Sequence[Path], key_of: Callable[[Path], Key | None], number: int) -> Context:
    """With its key, if it has one, and no value yet."""
    return Context(paths[number], key_of(paths[number]))


class Grouping:
    def __init__(self, hits: Hits) -> None:
        self._hits = hits
        paths = hits.snapshot.derived(_Paths)
        self._contexts, self._context = _contexts(hits, paths.context)
        self._groups = self._group(self._contexts, paths.structure)

    def _group(self, contexts: Sequence[Context], structure: Structure) -> list[Group]:
        return conceptemy.group(contexts, structure, tagged=self._hits.tag is not None)

    def hits_in(self, *, group: str, place: str) -> Ints:
        """The hits in the group that has one place, and at another. Either may be empty."""
        wanted = np.ones(self._hits.total, np.bool_)
        if group:
            wanted &= self._at(group, whole_group=True)
        if place:
            wanted &= self._at(place, whole_group=False)
        return wanted.nonzero()[0]

    def _at(self, place: str, *, whole_group: bool) -> Bools:
        sought = context_at(place)
        if sought is None:
            return np.zeros(self._hits.total, np.bool_)
        contexts, context, groups = self._contexts, self._context, self._groups
        if sought not in contexts:
            # The link is from another query, or from before an ingest that removed the path or
            # changed which attribute is its key. Group as the link did, with its place put back.
            snapshot = self._hits.snapshot
            as_linked = partial(_context, snapshot.paths, partial(_same_key, sought))
            contexts, context = _contexts(self._hits, as_linked)
            contexts = list(dict.fromkeys([*contexts, sought]))
            if whole_group:
                # A structure remembers what it is asked, so the shared one gets no typed paths.
                groups = self._group(contexts, Structure(summary(snapshot)))
        number, wanted = contexts.index(sought), np.zeros(len(contexts), np.bool_)
        members = (
            next(g.members for g in groups if number in g.members) if whole_group else [number]
        )
        wanted[list(members)] = True
        return wanted.take(context)

    def describe(
        self, per_group: int, chosen: Ints | None
    ) -> tuple[list[HitGroup], list[list[int]]]:
        """The groups, largest first and without their hits, and the numbers of their best hits."""
        context = self._context if chosen is None else self._context[chosen]
        counts = np.bincount(context, minlength=len(self._contexts)).tolist()
        described: list[HitGroup] = []
        group_of = [0] * len(counts)
        for label, members in self._groups:
            paths, total = [], 0
            for at in members:
                if count := counts[at]:
                    each, total = self._contexts[at], total + count
                    paths.append(PathCount("/".join(each.path), place_of(each), count))
                    group_of[at] = len(described) + 1
            if paths:
                paths.sort(key=lambda path: (-path.count, path.place))
                described.append(HitGroup(label, paths[0].place, total, paths, []))
        # Hits outside the chosen ones are in group 0, which is not shown.
        group_of_hit = np.array(group_of, np.int64).take(self._context)
        if chosen is not None:
            group_of_hit *= np.bincount(chosen, minlength=len(group_of_hit))
        best = self._hits.best_of_each(group_of_hit, len(described) + 1, max(per_group, 1))[1:]
        # A group with nothing but far-apart or attribute hits follows those with better ones.
        tier = self._hits.tier.item
        rank = [(-tier(best[n][0]), -each.count, each.key) for n, each in enumerate(described)]
        order = sorted(range(len(described)), key=rank.__getitem__)
        return [described[n] for n in order], [best[n][:per_group] for n in order]


def _same_key(context: Context, path: Path) -> Key | None:
    """The context's key, if the path has the same tag as far from its end."""
    if context.key is None:
        return None
    step = context.key.step + len(path) - len(context.path)
    same = step >= 0 and path[step] == context.path[context.key.step]
    return Key(step, context.key.attribute) if same else None


def _contexts(hits: Hits, at_path: Callable[[int], Context]) -> tuple[list[Context], Ints]:
    """The distinct contexts, and each hit's."""
    contexts: list[Context] = []
    plain: list[int] = []
    keyed: dict[_Reach, list[int]] = defaultdict(list)
    for number in hits.path_counts()[0].tolist():
        path, key, _ = context = at_path(number)
        if key is None:
            plain.append(number)
            contexts.append(context)
        else:
            keyed[_Reach(key.attribute, len(path) - key.step - 1)].append(number)
    # A hit with a key is marked ~n for the nth reach, until its value is known.
    of_path = np.empty(len(hits.snapshot.paths), np.int64)
    of_path[plain] = range(len(plain))
    for number, paths in enumerate(keyed.values()):
        of_path[paths] = ~number
    of_hit = of_path.take(hits.path)
    if keyed:
        numbering = Numbering[_PathAndValue]()
        for where, pairs, which in _key_values(hits, of_hit, list(keyed)):
            of_hit[where] = (numbering(pairs) + len(plain)).take(which)
        for number, value in numbering.items:
            path, key, _ = at_path(number)
            contexts.append(Context(path) if value is None else Context(path, key, value.decode()))
    return contexts, of_hit


def _key_values(
    hits: Hits, marks: Ints, reaches: Sequence[_Reach]
) -> Iterator[tuple[Ints, list[_PathAndValue], Ints]]:
    """Batches of hits, their distinct pairs of a path and a value, and each hit's pair."""
    for at, numbers, nodes in hits.by_part():
        part, keyed = hits.snapshot.parts[at], (marks[numbers] < 0).nonzero()[0]
        reach, term = ~marks[numbers].take(keyed), part.block.reader.attribute_values.term
        for number in np.bincount(reach).nonzero()[0].tolist():
            (attribute, steps_up), here = reaches[number], keyed[reach == number]
            owners = nodes.take(here)
            for _ in range(steps_up):
                owners = part.block.parent.take(owners)
            having, their_values = part.derived(_values_of, attribute)
            row = having.searchsorted(owners.astype(np.int32))
            value = np.where(having.take(row) == owners, their_values.take(row) + 1, 0)
            here += numbers.start
            packed = hits.path.take(here).astype(np.int64) << 32 | value
            found = distinct(packed)
            terms = [term(each - 1) if each else None for each in (found & 0xFFFFFFFF).tolist()]
            pairs = list(zip((found >> 32).tolist(), terms, strict=True))
            yield here, pairs, found.searchsorted(packed)


def _values_of(part: Part, attribute: str) -> tuple[Ints, Ints]:
    """The elements that have the attribute, and their values. The last is past them all."""
    block = part.block
    nodes = block.reader.array("tag", "@" + attribute.casefold())
    owners = np.append(block.parent.take(nodes), np.int32(block.elements))
    values = np.append(block.value.take(nodes - block.elements).astype(np.int32), np.int32(-1))
    return owners, values
