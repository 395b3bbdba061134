"""Decides which candidates are hits.

A hit must hold an occurrence of the query's rarest needed part, so only the candidates around those
are looked at, and everything else is counted inside them. From the deepest outwards, a candidate
that satisfies the query with the occurrences still free is a hit, and takes them all. So an
occurrence is reported once, at the innermost hit.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, among, distinct, firsts
from xmlsearch.documents.table import Flag
from xmlsearch.index.finding import Finder
from xmlsearch.index.judging import Judge
from xmlsearch.index.overlaps import Overlaps, find_overlaps, without_blocked
from xmlsearch.index.sites import Sites
from xmlsearch.query import tree
from xmlsearch.query.tree import EVERYTHING, And, Or, Query, Text


def match(finder: Finder, query: Query) -> Ints:
    """The hits, ascending."""
    if finder.candidates.is_empty:
        return NO_INTS
    if tree.any_leaf_suffices(query):
        if not (found := finder.sites(query)):
            return NO_INTS
        overlaps = find_overlaps(finder, found)
        nodes = without_blocked(finder, found, overlaps) if overlaps else finder.nearest(found)
        return finder.forest.live(nodes)
    rows, passes = _passing(finder, query, [EVERYTHING])
    return np.sort(rows[passes[0]])


def count_each(finder: Finder, query: Query, additions: Sequence[Query]) -> Ints:
    """The total of `query addition` for each addition, in about the time that one takes.

    An addition is a word, a phrase or a condition.
    """
    return _passing(finder, query, additions)[1].sum(axis=1)


def _passing(finder: Finder, query: Query, additions: Sequence[Query]) -> tuple[Ints, Bools]:
    """Candidates and, for each addition, which of them are hits."""
    needed = finder.needed(And((query, Or(tuple(additions)))))
    rows = NO_INTS if needed == [] else _rows(finder, query, needed)
    if not len(rows):
        return rows, np.zeros((len(additions), 0), np.bool_)
    if finder.candidates.nests:
        outline = _Outline(finder, rows)
        return outline.rows, outline.work_outwards(query, additions)
    judge = Judge(finder, rows)
    satisfied = judge.satisfied(query, judge.has)
    return rows, np.array([satisfied & judge.satisfied(each, judge.has) for each in additions])


def _rows(finder: Finder, query: Query, needed: list[Sites] | None) -> Ints:
    """Every candidate that could be a hit, ascending."""
    forest = finder.forest
    layers = [finder.nearest(finder.sites(query) if needed is None else needed)]
    if needed is None:
        nodes = finder.candidates.nodes()
        layers += [nodes if finder.tag else nodes[forest.flags(nodes) & Flag.CONTAINER == 0]]
    layer = layers[0] if finder.candidates.nests else NO_INTS
    while len(layer):
        layer = finder.around(layer)[1]
        layer = layer[firsts(layer)]
        layers.append(layer)
    return forest.live(layers[0] if len(layers) == 1 else distinct(np.concatenate(layers)))


def _lanes(unit: Query) -> list[Query]:
    """Words are counted apart from `tag:` scopes, since those in attributes stop at text."""
    leaves = tree.leaves(unit)
    words = tuple(leaf for leaf in leaves if isinstance(leaf, Text))
    others = tuple(leaf for leaf in leaves if not isinstance(leaf, Text))
    return [Or(words), Or(others)] if words and others else [unit]


class _Outline:
    """Nested candidates level by level, the deepest first. Counts are by lane, addition and row.

    The last lane is the addition's own. One more row than there are takes what no candidate does.
    """

    def __init__(self, finder: Finder, nodes: Ints) -> None:
        self._finder, self._nodes, self._size = finder, nodes, len(nodes)
        level = finder.candidates.levels(nodes)
        order = (-level.astype(np.int16)).argsort(kind="stable")
        self.rows, self._row = nodes[order], np.empty_like(order)
        self._row[order] = np.arange(self._size)
        edges = [*firsts(level[order]).nonzero()[0].tolist(), self._size]
        self._levels = [slice(*pair) for pair in pairwise(edges)]
        self._above = np.full(self._size, self._size)
        inner, outer = finder.around(self.rows)
        self._above[inner] = self._row[nodes.searchsorted(outer)]

    def work_outwards(self, query: Query, additions: Sequence[Query]) -> Bools:
        judge, size = Judge(self._finder, self.rows), self._size
        units = {unit: _lanes(unit) for unit in tree.units(query)}
        lanes = [lane for own in units.values() for lane in own]
        numbers = {unit: [lanes.index(lane) for lane in own] for unit, own in units.items()}
        cells: list[tuple[tuple[int, slice], Query]] = [
            *(((at, slice(None)), lane) for at, lane in enumerate(lanes)),
            *(((-1, slice(at, at + 1)), addition) for at, addition in enumerate(additions)),
        ]
        total = np.zeros((len(lanes) + 1, len(additions), size + 1), np.int32)
        targets, overlaps = np.empty(total.shape, np.int64), []
        for cell, part in cells:
            is_sought = tree.any_leaf_suffices(part)
            total[cell][:, :size] = (
                judge.count(part) if is_sought else judge.satisfied(part, judge.has)
            )
            targets[cell][:, :size] = self._targets(part) if is_sought else size
            if found := find_overlaps(self._finder, self._finder.sites(part)):
                overlaps.append((cell, self._as_rows(found)))
        targets += np.arange(0, total.size, size + 1).reshape(len(total), -1, 1)

        free, passes = total.copy(), np.zeros((len(additions), size + 1), np.bool_)
        for level in self._levels:
            for cell, found in overlaps:
                _drop_blocked(free[cell], passes[cell[1]], found, level)
            has = free[:, :, level] > 0
            present = {
                unit: reduce(np.logical_or, [has[at] for at in own])
                for unit, own in numbers.items()
            }
            passes[:, level] = is_hit = judge.satisfied(query, present.__getitem__, level) & has[-1]
            taken = total[:, :, level] - free[:, :, level] * ~is_hit
            np.subtract.at(free.ravel(), targets[:, :, level].ravel(), taken.ravel())
        return passes[:, :size]

    def _targets(self, lane: Query) -> Ints:
        """For each row, the one whose count of the lane includes its own."""
        if not isinstance(tree.leaves(lane)[0], Text):
            return self._above
        textless = self._finder.forest.flags(self.rows) & Flag.TEXTLESS != 0
        return np.where(
            textless & ~textless.take(self._above, mode="clip"), self._size, self._above
        )

    def _as_rows(self, overlaps: Overlaps) -> Overlaps:
        def row(nodes: Ints) -> Ints:
            found = self._row.take(self._nodes.searchsorted(nodes), mode="clip")
            return np.where(among(nodes, self._nodes), found, self._size)

        return Overlaps(row(overlaps.node), overlaps.which, row(overlaps.inner))


def _drop_blocked(free: Ints, passes: Bools, overlaps: Overlaps, level: slice) -> None:
    is_here = (overlaps.node >= level.start) & (overlaps.node < level.stop)
    for own, is_hit in zip(free, passes, strict=True) if is_here.any() else ():
        np.subtract.at(own, overlaps.node[is_here & overlaps.blocked(is_hit[overlaps.inner])], 1)
