"""Hands the distinct contexts of the hits to conceptemy, and maps its groups back to hits."""

from collections.abc import Callable, Sequence

import numpy as np

import conceptemy
from conceptemy import Context, Group, Key, Path, Structure
from xmlsearch.arrays import Bools, Ints, Numbering, distinct
from xmlsearch.index import Part, Snapshot
from xmlsearch.index.hits import Hits
from xmlsearch.index.summary import summary
from xmlsearch.search.places import context_at, place_of
from xmlsearch.search.result import HitGroup, PathCount


def _structure(snapshot: Snapshot) -> Structure:
    return Structure(summary(snapshot))


class Grouping:
    def __init__(self, hits: Hits) -> None:
        self._hits = hits
        structure = hits.snapshot.derived(_structure)
        self._contexts, self._context = _contexts(hits, structure.key)
        self._groups = self._group(self._contexts, structure)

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
            contexts, context = _contexts(self._hits, lambda path: _same_key(sought, path))
            contexts = list(dict.fromkeys([*contexts, sought]))
            if whole_group:
                # A structure remembers what it is asked, so the shared one gets no typed paths.
                groups = self._group(contexts, _structure(self._hits.snapshot))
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
        for group in self._groups:
            paths = []
            for at in group.members:
                if counts[at]:
                    each = self._contexts[at]
                    paths.append(PathCount("/".join(each.path), place_of(each), counts[at]))
                    group_of[at] = len(described) + 1
            if paths:
                paths.sort(key=lambda path: (-path.count, path.place))
                total = sum([path.count for path in paths])
                described.append(HitGroup(group.label, paths[0].place, total, paths, []))
        # Hits outside the chosen ones are in group 0, which is not shown.
        group_of_hit = np.array(group_of, np.int64).take(self._context)
        if chosen is not None:
            group_of_hit *= np.bincount(chosen, minlength=len(group_of_hit))
        best = self._hits.best_of_each(group_of_hit, len(described) + 1, max(per_group, 1))[1:]
        # A group with nothing but far-apart or attribute hits follows those with better ones.
        tiers = self._hits.tier[[numbers[0] for numbers in best]].tolist()
        order = sorted(
            range(len(described)), key=lambda n: (-tiers[n], -described[n].count, described[n].key)
        )
        return [described[n] for n in order], [best[n][:per_group] for n in order]


def _same_key(context: Context, path: Path) -> Key | None:
    """The context's key, if the path has the same tag as far from its end."""
    if context.key is None:
        return None
    step = context.key.step + len(path) - len(context.path)
    same = step >= 0 and path[step] == context.path[context.key.step]
    return Key(step, context.key.attribute) if same else None


def _contexts(hits: Hits, key_of: Callable[[Path], Key | None]) -> tuple[list[Context], Ints]:
    """The distinct contexts, and each hit's."""
    snapshot, contexts = hits.snapshot, Numbering[Context]()
    of_path, keys = np.full(len(snapshot.paths), -1), {}
    for number in np.bincount(hits.path).nonzero()[0].tolist():
        path = snapshot.paths[number]
        if key := key_of(path):
            keys[number] = key
        else:
            of_path[number] = contexts.of(Context(path))
    context = of_path.take(hits.path)
    for at, numbers, nodes in hits.by_part() if keys else ():
        part, paths = snapshot.parts[at], hits.path[numbers]
        term = part.block.reader.attribute_values.term
        for number in distinct(paths[context[numbers] < 0]).tolist():
            path, key, here = snapshot.paths[number], keys[number], (paths == number).nonzero()[0]
            owners = nodes.take(here)
            for _ in path[key.step + 1 :]:
                owners = part.block.parent.take(owners)
            having, their_values = part.derived(_values_of, key.attribute)
            row = having.searchsorted(owners.astype(np.int32))
            values = np.where(having.take(row) == owners, their_values.take(row), -1)
            found = distinct(values)
            each = [
                Context(path, key, term(value).decode()) if value >= 0 else Context(path)
                for value in found.tolist()
            ]
            context[numbers][here] = contexts(each).take(found.searchsorted(values))
    return contexts.items, context


def _values_of(part: Part, attribute: str) -> tuple[Ints, Ints]:
    """The elements that have the attribute, and their values. The last is past them all."""
    block = part.block
    nodes = block.reader.array("tag", "@" + attribute.casefold())
    owners = np.append(block.parent.take(nodes), np.int32(block.elements))
    values = np.append(block.value.take(nodes - block.elements).astype(np.int32), np.int32(-1))
    return owners, values
