"""Shares out occurrences among candidates that lie in one another.

From the deepest outwards, a candidate that satisfies the query with the occurrences still free is a
hit, and takes them all. So an occurrence is reported once, at the innermost hit.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from operator import itemgetter

import numpy as np

from xmlsearch.arrays import Bools, Ints, among, distinct
from xmlsearch.documents.table import Flag
from xmlsearch.index.finding import Finder
from xmlsearch.index.judging import Judge
from xmlsearch.index.overlaps import Overlaps, find_overlaps
from xmlsearch.query import tree
from xmlsearch.query.tree import EVERYTHING, And, Junction, Leaf, Or, Query, Text

# A row's key is the number of its group, and then its node.
_NODE_BITS = 48
_NODE = (1 << _NODE_BITS) - 1

Formula = Callable[[Bools], Bools]  # from what each lane has in some rows, to which of them pass


class Outline:
    """Groups of ascending candidates, each with all those around them. Each group stands alone.

    A *lane* says which rows have a part of the query free: words, `tag:` scopes or a condition.
    """

    def __init__(self, finder: Finder, groups: Sequence[Ints]) -> None:
        self._finder = finder
        firsts = np.arange(len(groups) + 1) << _NODE_BITS
        keys = np.concatenate([nodes + first for nodes, first in zip(groups, firsts, strict=False)])
        self._keys = keys = _with_enclosing(finder, keys)
        self._nodes = nodes = keys & _NODE
        self.groups = [slice(*edges) for edges in pairwise(keys.searchsorted(firsts).tolist())]
        self.judge = Judge(finder, nodes)
        outer = finder.around(nodes)
        self._inner = inner = (outer >= 0).nonzero()[0]
        # The row around each, counted from 1. Words in values go no further than textless rows.
        self._above = np.zeros(len(keys), np.int64)
        self._above[inner] = keys.searchsorted((keys + (outer - nodes)).take(inner), "right")
        textless = finder.forest.flags(nodes) & Flag.TEXTLESS
        self._above_for_words = self._above
        if np.count_nonzero(textless):
            self._above_for_words = self._above * (textless <= textless.take(self._above - 1))

    def passing(self, query: Query, additions: Sequence[Query] = ()) -> Bools:
        """Which rows are hits. With `additions`, those of each group must satisfy one more part."""
        lanes: list[Query] = []
        formula = _formula(query, lanes)
        parts = [
            (lane, part, self.judge, slice(0, len(self._keys))) for lane, part in enumerate(lanes)
        ]
        if additions:
            formula = _combined(np.logical_and, [formula, itemgetter(len(lanes))])
            parts += [
                (len(lanes), part, Judge(self._finder, self._nodes[rows]), rows)
                for part, rows in zip(additions, self.groups, strict=True)
                if rows.start < rows.stop
            ]
        # The first cell takes what goes to no row.
        shape = len(lanes) + bool(additions), len(self._keys)
        cells, targets = np.zeros(1 + shape[0] * shape[1], np.bool_), np.zeros(shape, np.int64)
        has, overlaps = cells[1:].reshape(shape), []
        for lane, part, judge, rows in parts:
            if not tree.leaves(part):  # a condition is never used up
                has[lane, rows] = judge.satisfied(part)
                continue
            is_words = isinstance(tree.leaves(part)[0], Text)
            above = (self._above_for_words if is_words else self._above)[rows]
            own = self._own(judge.count(part), above, rows)
            for each in self._overlaps(part, rows):
                np.subtract.at(own, each.node - rows.start, 1)
                overlaps.append((lane, each))
            has[lane, rows] = own > 0
            targets[lane, rows] = np.where(above, above + lane * shape[1], 0) if lane else above
        if len(self._inner):
            self._pass_outwards(formula, cells, has, targets, overlaps)
        return formula(has)

    def _own(self, totals: Ints, above: Ints, rows: slice) -> Ints:
        """What each row holds outside the rows in it."""
        own = np.empty(rows.stop + 1, np.int64)
        own[rows.start + 1 :] = totals
        np.subtract.at(own, above, totals)
        return own[rows.start + 1 :]

    def _pass_outwards(
        self,
        formula: Formula,
        cells: Bools,
        has: Bools,
        targets: Ints,
        overlaps: list[tuple[int, Overlaps]],
    ) -> None:
        """Level by level, gives what a row that is no hit has free to the row around it."""
        level = self._finder.candidates.levels(self._nodes)
        inner_level = level.take(self._inner)
        by_level = self._inner.take(inner_level.argsort(kind="stable"))
        bounds = [0, *np.bincount(inner_level).cumsum().tolist()]
        overlapped = {n for _, each in overlaps for n in level.take(each.node).tolist()}
        for current in range(len(bounds) - 2, 0, -1):
            for lane, each in overlaps if current in overlapped else ():
                counts = ~each.blocked(formula(has.take(each.inner, axis=1)))
                has[lane, each.node[counts & (level.take(each.node) == current)]] = True
            if bounds[current] < bounds[current + 1]:
                rows = by_level[bounds[current] : bounds[current + 1]]
                free = has.take(rows, axis=1)
                cells[targets.take(rows, axis=1) * (free > formula(free))] = True

    def _overlaps(self, part: Query, rows: slice) -> Iterator[Overlaps]:
        """Those in some of the groups, with rows in place of nodes."""
        found = [sites for sites in self._finder.sites(part) if len(sites.crossing.node)]
        if not (found and len(self._inner)):
            return
        nodes, keys = self._nodes[rows], self._keys[rows]
        is_one_group = rows in self.groups
        overlaps = find_overlaps(self._finder, found, nodes if is_one_group else distinct(nodes))
        if overlaps is None:
            return
        firsts = distinct(keys & ~_NODE)[:, None]
        holder, inner = (firsts + overlaps.node).ravel(), (firsts + overlaps.inner).ravel()
        which = (overlaps.which + np.arange(len(firsts))[:, None] * len(overlaps.node)).ravel()
        listed = among(inner, keys)
        kept = distinct(which[listed])
        yield Overlaps(
            self._keys.searchsorted(holder[kept]),
            kept.searchsorted(which[listed]),
            self._keys.searchsorted(inner[listed]),
        )


def _with_enclosing(finder: Finder, keys: Ints) -> Ints:
    """Adds the candidates around these, each about once.

    One that is not after the previous key holds that too, and is reached from there.
    """
    nodes = keys & _NODE
    places = keys + (finder.forest.places(nodes) - nodes)
    reached = (keys & ~_NODE) - 1
    np.maximum(reached[1:], places[:-1], out=reached[1:], where=places[:-1] <= places[1:])
    layers = [keys]
    while True:
        keys = keys + (finder.around(nodes) - nodes)
        rising = (keys > reached).nonzero()[0]
        if not len(rising):
            return distinct(np.concatenate(layers)) if len(layers) > 1 else layers[0]
        keys, reached = keys.take(rising), reached.take(rising)
        nodes = keys & _NODE
        layers.append(keys)


def _formula(query: Query, lanes: list[Query]) -> Formula:
    """Adds the lanes that the query needs. Alternative words share one, and so do scopes."""
    if not isinstance(query, Junction) or query == EVERYTHING:
        if query not in lanes:
            lanes.append(query)
        return itemgetter(lanes.index(query))
    if isinstance(query, And):
        return _combined(np.logical_and, [_formula(inner, lanes) for inner in query.queries])
    words = tuple(inner for inner in query.queries if isinstance(inner, Text))
    scopes = tuple(q for q in query.queries if isinstance(q, Leaf) and not isinstance(q, Text))
    formulas = [_formula(inner, lanes) for inner in query.queries if not isinstance(inner, Leaf)]
    for leaves in filter(None, [words, scopes]):
        formulas.append(itemgetter(len(lanes)))
        lanes.append(Or(leaves))
    return _combined(np.logical_or, formulas)


def _combined(combine: np.ufunc, formulas: list[Formula]) -> Formula:
    return lambda has: reduce(combine, [formula(has) for formula in formulas])
