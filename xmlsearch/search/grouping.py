"""Hands the distinct places of the hits to conceptemy, and maps its groups back to hits."""

import numpy as np

import conceptemy
from conceptemy import Context, Structure
from xmlsearch.arrays import Ints, Numbering, distinct
from xmlsearch.documents.tagpath import quoted
from xmlsearch.index import Block, Snapshot
from xmlsearch.index.hits import Hits
from xmlsearch.index.summary import summary
from xmlsearch.search.result import HitGroup, PathCount


def _structure(snapshot: Snapshot) -> Structure:
    return Structure(summary(snapshot))


def place_of(context: Context) -> str:
    """A context as a tag path from the root."""
    steps = list(context.path)
    for step, attribute, value in context.qualifiers:
        steps[step] += f"[@{attribute}={quoted(value)}]"
    return "/" + "/".join(steps)


class Grouping:
    def __init__(self, hits: Hits) -> None:
        self._hits = hits
        structure = hits.snapshot.derived(_structure)
        self._contexts, self._context = _contexts(hits, structure)
        self._groups = conceptemy.group(self._contexts, structure, tagged=hits.tag is not None)
        self._group_of_context = np.empty(len(self._contexts), np.int64)
        for number, group in enumerate(self._groups):
            self._group_of_context[list(group.members)] = number

    def hits_in(self, *, group: str, place: str) -> Ints:
        """The hits in the group that has one place, and at another. Either may be empty."""
        places = np.array([place_of(context) for context in self._contexts], object)
        wanted = places == place if place else np.ones(len(places), np.bool_)
        if group:
            wanted &= np.isin(self._group_of_context, self._group_of_context[places == group])
        return wanted[self._context].nonzero()[0]

    def describe(
        self, per_group: int, chosen: Ints | None
    ) -> tuple[list[HitGroup], list[list[int]]]:
        """The groups, largest first and without their hits, and the numbers of their best hits."""
        context = self._context if chosen is None else self._context[chosen]
        counts = np.bincount(context, minlength=len(self._contexts))
        # Hits outside the chosen ones go to one more group, which is not shown.
        group_of = np.where(counts > 0, self._group_of_context, len(self._groups))
        best = self._hits.best_of_each(group_of[self._context], len(self._groups) + 1, per_group)
        described = []
        for group, numbers in zip(self._groups, best, strict=False):
            members = [(self._contexts[at], int(counts[at])) for at in group.members if counts[at]]
            paths = [PathCount("/".join(each.path), place_of(each), n) for each, n in members]
            paths.sort(key=lambda path: (-path.count, path.place))
            if paths:
                total = sum(path.count for path in paths)
                described.append((HitGroup(group.label, paths[0].place, total, paths, []), numbers))
        # A group with nothing but far-apart or attribute hits follows those with better ones.
        tier = self._hits.tier
        described.sort(
            key=lambda pair: (-int(tier[pair[1][:1]].sum()), -pair[0].count, pair[0].key)
        )
        return [group for group, _ in described], [numbers for _, numbers in described]


def _contexts(hits: Hits, structure: Structure) -> tuple[list[Context], Ints]:
    """The distinct contexts, and each hit's."""
    snapshot, contexts = hits.snapshot, Numbering[Context]()
    of_path = np.full(len(snapshot.paths), -1)
    qualified = {}
    for number in np.bincount(hits.path).nonzero()[0].tolist():
        path = snapshot.paths[number]
        if qualifiers := structure.qualifiers(path):
            qualified[number] = qualifiers
        else:
            of_path[number] = contexts.of(Context(path))
    context = of_path[hits.path]
    for part, numbers, nodes in hits.by_part() if qualified else ():
        block, paths = snapshot.parts[part].block, hits.path[numbers]
        for number in distinct(paths[context[numbers] < 0]).tolist():
            path, here = snapshot.paths[number], (paths == number).nonzero()[0]
            columns = [
                _values_at(block, nodes[here], len(path) - 1 - step, attribute)
                for step, attribute in qualified[number]
            ]
            rows, which = np.unique(np.stack(columns, axis=1), axis=0, return_inverse=True)
            term = block.reader.attribute_values.term
            found = [
                tuple(
                    (*qualifier, term(value).decode())
                    for qualifier, value in zip(qualified[number], row, strict=True)
                    if value >= 0
                )
                for row in rows.tolist()
            ]
            context[numbers][here] = contexts([Context(path, each) for each in found])[which]
    return contexts.items, context


def _values_at(block: Block, nodes: Ints, steps_up: int, attribute: str) -> Ints:
    """The number of an attribute's value so many steps above each node, or -1."""
    for _ in range(steps_up):
        nodes = block.parent[nodes]
    named = block.reader.array("tag", "@" + attribute.casefold())
    if not len(named):
        return np.full(len(nodes), -1)
    first = block.parent[block.elements :].searchsorted(nodes.astype(np.int32)) + block.elements
    found = named.take(named.searchsorted(first.astype(named.dtype)), mode="clip")
    values = block.value[found - block.elements].astype(np.int64)
    return np.where(block.parent[found] == nodes, values, -1)
