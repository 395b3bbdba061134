"""Decides which candidates are hits.

A hit must hold an occurrence of the query's rarest needed part, so only the candidates around those
are looked at, and everything else is counted inside them. From the deepest outwards, a candidate
that satisfies the query with the occurrences still free is a hit, and takes them all. So an
occurrence is reported once, at the innermost hit.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, among, distinct, firsts
from xmlsearch.documents.table import Flag
from xmlsearch.index.finding import Finder
from xmlsearch.index.judging import Judge
from xmlsearch.index.sites import Crossings, Sites
from xmlsearch.query import tree
from xmlsearch.query.tree import EVERYTHING, And, Or, Query


def match(finder: Finder, query: Query) -> Ints:
    """The hits, ascending."""
    if finder.candidates.is_empty:
        return NO_INTS
    if tree.any_leaf_suffices(query):
        found = finder.sites(query)
        if not (finder.candidates.nests and any(sites.crossings for sites in found)):
            return finder.forest.live(finder.nearest(found))
    rows, passes = _work_outwards(finder, query, [EVERYTHING])
    return np.sort(rows[passes[0]])


def count_each(finder: Finder, query: Query, additions: Sequence[Query]) -> Ints:
    """The total of `query addition` for each addition, in about the time that one takes.

    An addition is a word, a phrase or a condition.
    """
    if finder.candidates.is_empty:
        return np.zeros(len(additions), np.int64)
    return _work_outwards(finder, query, additions)[1].sum(axis=1)


class _Crossing(NamedTuple):
    """Occurrences that run over a tag. One is not free if any of its words is in a hit."""

    lane: int
    additions: slice
    node: Ints  # the nearest candidate of each
    which: Ints  # per word
    owner: Ints  # per word, its nearest candidate


def _work_outwards(finder: Finder, query: Query, additions: Sequence[Query]) -> tuple[Ints, Bools]:
    """Candidates and, for each addition, which of them are hits."""
    needed = finder.needed(And((query, Or(tuple(additions)))))
    if needed == []:
        return NO_INTS, np.zeros((len(additions), 0), np.bool_)
    lanes = list(dict.fromkeys(lane for unit in tree.units(query) for lane in _lanes(unit)))
    crossings = _crossings(finder, lanes, additions) if finder.candidates.nests else []
    outline = _Outline(finder, _rows(finder, query, needed, crossings))
    judge, size = Judge(finder, outline.rows), len(outline.rows)

    # By lane, addition and row. The last lane is the addition's; the last row is above the roots.
    total = np.zeros((len(lanes) + 1, len(additions), size + 1), np.int32)
    for number, lane in enumerate(lanes):
        total[number, :, :size] = judge.count(lane)
    for number, addition in enumerate(additions):
        is_sought = tree.any_leaf_suffices(addition)
        has = judge.count(addition) if is_sought else judge.satisfied(addition, judge.has)
        total[-1, number, :size] = has
    free, passes = total.copy(), np.zeros((len(additions), size), np.bool_)
    paths = [outline.below(crossing) for crossing in crossings]
    targets = outline.targets(lanes, additions)
    for level in outline.levels:
        for (lane, some, *_), path in zip(crossings, paths, strict=True):
            _drop_overlapping(free[lane, some], passes[some], path, level)
        passes[:, level] = is_hit = _passes(judge, query, lanes, free[:, :, level] > 0, level)
        if level.stop < size:
            taken = total[:, :, level] - free[:, :, level] * ~is_hit
            np.subtract.at(free.ravel(), targets[:, :, level].ravel(), taken.ravel())
    return outline.rows, passes


def _lanes(unit: Query) -> list[Or]:
    """Words are counted apart from `tag:` scopes, since those in attributes stop at text."""
    if isinstance(unit, tree.Text):
        return [Or((unit,))]
    leaves = tree.leaves(unit)
    kinds = (
        [leaf for leaf in leaves if isinstance(leaf, tree.Text) == is_text]
        for is_text in (True, False)
    )
    return [Or(tuple(kind)) for kind in kinds if kind]


def _passes(judge: Judge, query: Query, lanes: list[Or], has: Bools, level: slice) -> Bools:
    def has_unit(unit: Query) -> Bools:
        return reduce(np.logical_or, [has[lanes.index(lane)] for lane in _lanes(unit)])

    return judge.satisfied(query, has_unit, level) & has[-1]


def _crossings(finder: Finder, lanes: list[Or], additions: Sequence[Query]) -> list[_Crossing]:
    parts: list[tuple[int, slice, Query]] = [
        (at, slice(None), lane) for at, lane in enumerate(lanes)
    ]
    parts += [(-1, slice(at, at + 1), addition) for at, addition in enumerate(additions)]
    return [
        _Crossing(lane, some, *_at_candidates(finder, sites, sites.crossings))
        for lane, some, query in parts
        for sites in finder.sites(query)
        if sites.crossings
    ]


def _at_candidates(finder: Finder, sites: Sites, crossings: Crossings) -> Crossings:
    kept, nodes = finder.candidates.lift(finder.forest.own(sites, crossings.node))
    words = among(crossings.which, kept)
    _, owners = finder.candidates.lift(finder.forest.own(sites, crossings.owner[words]))
    return Crossings(nodes, kept.searchsorted(crossings.which[words]), owners)


def _rows(
    finder: Finder, query: Query, needed: list[Sites] | None, crossings: list[_Crossing]
) -> Ints:
    """Every candidate that could be a hit, ascending."""
    forest = finder.forest
    layers = [finder.nearest(finder.sites(query) if needed is None else needed)]
    if needed is None:
        nodes = finder.candidates.nodes()
        layers += [nodes if finder.tag else nodes[forest.flags(nodes) & Flag.CONTAINER == 0]]
    if finder.candidates.nests:
        layers += [crossing.owner for crossing in crossings]
        layer = np.concatenate(layers)
        while len(layer):
            layer = finder.around(layer)[1]
            layer = layer[firsts(layer)]
            layers.append(layer)
    return forest.live(layers[0] if len(layers) == 1 else distinct(np.concatenate(layers)))


class _Paths(NamedTuple):
    """For crossing occurrences: the row of each, and the rows below it that have its words."""

    row: Ints
    which: Ints
    below: Ints


class _Outline:
    """Candidates level by level, the deepest first, and for each the row of the one around it."""

    def __init__(self, finder: Finder, nodes: Ints) -> None:
        self.rows, self.levels = nodes, [slice(0, len(nodes))]
        self._forest, self.above = finder.forest, NO_INTS
        if finder.candidates.nests and len(nodes):
            level = finder.candidates.levels(nodes)
            order = (-level.astype(np.int16)).argsort(kind="stable")
            self.rows, self._nodes = nodes[order], nodes
            self._row = np.empty_like(order)
            self._row[order] = np.arange(len(order))
            self.above = np.full(len(nodes), len(nodes))
            inner, outer = finder.around(self.rows)
            self.above[inner] = self._row[nodes.searchsorted(outer)]
            edges = [*firsts(level[order]).nonzero()[0].tolist(), len(nodes)]
            self.levels = [slice(*pair) for pair in pairwise(edges)]

    def targets(self, lanes: list[Or], additions: Sequence[Query]) -> Ints:
        """For each count, the index in the flattened counts of the one that includes it."""
        size = len(self.rows)
        if len(self.levels) == 1:
            return NO_INTS
        textless = np.append(self._forest.flags(self.rows) & Flag.TEXTLESS != 0, False)
        of_words = np.where(textless[:-1] & ~textless[self.above], size, self.above)
        targets = np.empty((len(lanes) + 1, len(additions), size), np.int64)
        for number, lane in enumerate(lanes):
            targets[number] = of_words if isinstance(lane.queries[0], tree.Text) else self.above
        for number, addition in enumerate(additions):
            # A condition is not used up.
            targets[-1, number] = of_words if isinstance(addition, tree.Text) else size
        starts = np.arange(targets.shape[0] * targets.shape[1]) * (size + 1)
        targets += starts.reshape(len(lanes) + 1, -1, 1)
        return targets

    def below(self, crossing: _Crossing) -> _Paths:
        if not len(self.rows):
            return _Paths(NO_INTS, NO_INTS, NO_INTS)
        # Those of masked documents have no rows; they get the one above the roots.
        live = among(crossing.node, self._nodes)
        row = np.where(
            live,
            self._row.take(self._nodes.searchsorted(crossing.node), mode="clip"),
            len(self.rows),
        )
        which = crossing.which[live[crossing.which]]
        below = self._row[self._nodes.searchsorted(crossing.owner[live[crossing.which]])]
        found = [(NO_INTS, NO_INTS)]
        while len(inside := (below < row[which]).nonzero()[0]):
            which, below = which[inside], below[inside]
            found.append((which, below))
            below = self.above[below]
        return _Paths(row, *map(np.concatenate, zip(*found, strict=True)))


def _drop_overlapping(free: Ints, passes: Bools, paths: _Paths, level: slice) -> None:
    row = paths.row[paths.which]
    here = ((row >= level.start) & (row < level.stop)).nonzero()[0]
    if len(here):
        addition, word = passes[:, paths.below[here]].nonzero()
        addition, which = np.divmod(
            distinct(addition * len(paths.row) + paths.which[here[word]]), len(paths.row)
        )
        np.subtract.at(free, (addition, paths.row[which]), 1)
