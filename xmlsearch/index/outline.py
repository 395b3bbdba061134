"""Shares out occurrences among candidates that lie in one another.

From the deepest outwards, a candidate that satisfies the query with the occurrences still free is a
hit, and takes them all. So an occurrence is reported once, at the innermost hit.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import Bools, Ints, among, distinct
from xmlsearch.documents.table import Flag
from xmlsearch.index.bitmaps import count_before
from xmlsearch.index.finding import Finder
from xmlsearch.index.judging import Judge
from xmlsearch.index.overlaps import Overlaps, find_overlaps
from xmlsearch.index.sites import Sites
from xmlsearch.query import tree
from xmlsearch.query.tree import EVERYTHING, And, Junction, Leaf, Or, Query, Text

# From what each lane has in some rows, to which of them pass.
type Formula = Callable[[Bools], Bools]


class Start(NamedTuple):
    """Ascending candidates and, if they are those nearest to some occurrences, these."""

    nodes: Ints
    nearest_to: list[Sites] | None


class _Lanes:
    """Each says which rows have one part of the query free: words, `tag:` scopes or a condition."""

    def __init__(self, lanes: int, rows: int) -> None:
        self.has = np.zeros((lanes, rows), np.bool_)
        self.rises = np.zeros((lanes, rows), np.bool_)  # may go on to the row around it
        self.overlaps: list[tuple[int, Overlaps]] = []


class Outline:
    """Groups of candidates, each with all those around them. Each group stands alone."""

    def __init__(self, finder: Finder, starts: Sequence[Start]) -> None:
        self._finder, self._starts = finder, starts
        # A row's key is the number of its group, and then its node.
        self._bits = bits = finder.forest.node_bits
        firsts = [group << bits for group in range(len(starts) + 1)]
        started = np.concatenate([s.nodes + at for s, at in zip(starts, firsts, strict=False)])
        self._keys = keys = _with_enclosing(finder, started, (1 << bits) - 1)
        self._nodes = nodes = keys & (1 << bits) - 1
        self.groups = [slice(*edges) for edges in pairwise(keys.searchsorted(firsts).tolist())]
        self.judge = Judge(finder, nodes)
        outer = finder.around(nodes)
        self._inner = inner = (outer >= 0).nonzero()[0]
        rows = count_before(keys, np.concatenate([started, (keys - nodes + outer).take(inner)]))
        self._is_start = np.zeros(len(keys), np.bool_)
        self._is_start[rows[: len(started)]] = True
        # The row around each, counted from 1. Words in values go no further than textless rows.
        self._above = np.zeros(len(keys), np.int64)
        self._above[inner] = rows[len(started) :] + 1
        textless = finder.forest.flags(nodes) & Flag.TEXTLESS
        self._above_for_words = self._above
        if np.count_nonzero(textless):
            self._above_for_words = self._above * (textless <= textless.take(self._above - 1))

    def passing(self, query: Query, additions: Sequence[Query] = ()) -> Bools:
        """Which rows are hits. With `additions`, those of each group must satisfy one more part."""
        parts: list[Query] = []
        formula = _formula(query, parts)
        if additions:
            formula = _combined(np.logical_and, [formula, itemgetter(len(parts))])
        lanes = _Lanes(len(parts) + bool(additions), len(self._keys))
        for lane, part in enumerate(parts):
            self._fill(lanes, lane, part, range(len(self.groups)))
        for group, part in enumerate(additions):
            self._fill(lanes, len(parts), part, range(group, group + 1))
        if len(self._inner):
            self._pass_outwards(formula, lanes)
        return formula(lanes.has)

    def _fill(self, lanes: _Lanes, lane: int, part: Query, groups: range) -> None:
        """Says which rows of these groups have the part outside the rows in them."""
        rows = slice(self.groups[groups[0]].start, self.groups[groups[-1]].stop)
        if rows.start == rows.stop:
            return
        leaves, found = tree.leaves(part), self._finder.sites(part)
        if not leaves:  # a condition is never used up
            lanes.has[lane, rows] = self._judge(rows).satisfied(part)
            return
        above = (self._above_for_words if isinstance(leaves[0], Text) else self._above)[rows]
        np.greater(above, 0, out=lanes.rises[lane, rows])
        overlaps = self._overlaps(found, groups, rows)
        if not overlaps and all(self._starts[group].nearest_to == found for group in groups):
            lanes.has[lane, rows] = self._is_start[rows]
            return
        # Counted from 1, as `above` is.
        totals, own = self._judge(rows).count(part), np.empty(rows.stop + 1, np.int64)
        own[rows.start + 1 :] = totals
        np.subtract.at(own, above, totals)
        if overlaps:
            np.subtract.at(own, overlaps.node + 1, 1)
            lanes.overlaps.append((lane, overlaps))
        np.greater(own[rows.start + 1 :], 0, out=lanes.has[lane, rows])

    def _judge(self, rows: slice) -> Judge:
        is_all = rows.stop - rows.start == len(self._keys)
        return self.judge if is_all else Judge(self._finder, self._nodes[rows])

    def _pass_outwards(self, formula: Formula, lanes: _Lanes) -> None:
        """Level by level, gives what a row that is no hit has free to the row around it."""
        has, level = lanes.has, self._finder.candidates.levels(self._nodes)
        inner_level = level.take(self._inner)
        by_level = self._inner.take(inner_level.argsort(kind="stable"))
        bounds = [0, *np.bincount(inner_level).cumsum().tolist()]
        overlapped = {n for _, each in lanes.overlaps for n in level.take(each.node).tolist()}
        for current in range(len(bounds) - 2, 0, -1):
            for lane, each in lanes.overlaps if current in overlapped else ():
                counts = ~each.blocked(formula(has.take(each.inner, axis=1)))
                has[lane, each.node[counts & (level.take(each.node) == current)]] = True
            if bounds[current] < bounds[current + 1]:
                rows = by_level[bounds[current] : bounds[current + 1]]
                free = has.take(rows, axis=1)
                rising = (free & lanes.rises.take(rows, axis=1)) > formula(free)
                above = self._above.take(rows) - 1
                for lane in range(len(has)):
                    has[lane].put(above.compress(rising[lane]), True)

    def _overlaps(self, found: list[Sites], groups: range, rows: slice) -> Overlaps | None:
        """Those in some of the groups, with rows in place of nodes."""
        if not any(len(sites.crossing.node) for sites in found) or not len(self._inner):
            return None
        nodes = self._nodes[rows]
        overlaps = find_overlaps(self._finder, found, distinct(nodes) if groups[1:] else nodes)
        if overlaps is None:
            return None
        numbers = np.arange(len(groups))[:, None]
        firsts = (numbers + groups.start) << self._bits
        holder, inner = (firsts + overlaps.node).ravel(), (firsts + overlaps.inner).ravel()
        which = (numbers * len(overlaps.node) + overlaps.which).ravel()
        listed = among(inner, self._keys)
        kept = distinct(which[listed])
        return Overlaps(
            self._keys.searchsorted(holder[kept]),
            kept.searchsorted(which[listed]),
            self._keys.searchsorted(inner[listed]),
        )


def _with_enclosing(finder: Finder, keys: Ints, node_mask: int) -> Ints:
    """Adds the candidates around these, each about once.

    One that is not after the previous key holds that too, and is reached from there.
    """
    nodes = keys & node_mask
    group = keys - nodes
    places = group + finder.forest.places(nodes)
    reached = np.full(len(keys), -1)
    np.maximum(places[:-1] - group[1:], -1, out=reached[1:], where=places[:-1] <= places[1:])
    layers = [keys]
    while len(rising := ((outer := finder.around(nodes)) > reached).nonzero()[0]):
        nodes, group, reached = outer.take(rising), group.take(rising), reached.take(rising)
        layers.append(group + nodes)
    return distinct(np.concatenate(layers)) if len(layers) > 1 else keys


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
