"""Decides which candidates are hits.

A hit must hold an occurrence of the query's rarest needed part, so only the candidates around those
are looked at, and everything else is counted inside them. From the deepest outwards, a candidate
that satisfies the query with the occurrences still free is a hit, and takes them all. So an
occurrence is reported once, at the innermost hit.
"""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, among, distinct, firsts
from xmlsearch.documents.table import Flag
from xmlsearch.index.finding import Finder
from xmlsearch.index.judging import Judge
from xmlsearch.index.overlaps import Overlaps, find_overlaps, without_blocked
from xmlsearch.query import tree
from xmlsearch.query.tree import EVERYTHING, And, InRecord, Or, Query, Text

_NODE_BITS = 48
_NODE = (1 << _NODE_BITS) - 1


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
    if finder.candidates.nests:
        return _work_outwards(finder, query, [EVERYTHING])
    rows = _nearest_rows(finder, query)
    judge = Judge(finder, rows)
    return rows[judge.satisfied(query, judge.has)] if len(rows) else rows


def count_each(finder: Finder, query: Query, hits: Ints, additions: Sequence[Query]) -> list[int]:
    """The total of `query addition` for each addition, given the query's own hits.

    An addition is a word, a phrase or a condition.
    """
    moving = _moving(finder, additions)
    keys = _work_outwards(finder, query, moving) if moving else NO_INTS
    totals = dict(zip(moving, np.bincount(keys >> _NODE_BITS, minlength=len(moving)), strict=True))
    judge = Judge(finder, hits)
    return [
        int(totals[each] if each in totals else judge.satisfied(each, judge.has).sum())
        for each in additions
    ]


def _moving(finder: Finder, additions: Sequence[Query]) -> Sequence[Query]:
    """Those for which a hit that fails could leave its words to a candidate that passes."""
    if not finder.candidates.nests:
        return []
    # All the candidates in a record fare alike under `in-record:`, unless one holds several.
    others = [addition for addition in additions if not isinstance(addition, InRecord)]
    if finder.tag is None or len(others) == len(additions):
        return others
    holds_records = finder.forest.flags(finder.candidates.nodes()) & Flag.CONTAINER
    return additions if holds_records.any() else others


def _nearest_rows(finder: Finder, query: Query) -> Ints:
    """The candidates that could be hits, or lie in all that could, ascending."""
    needed = finder.needed(query)
    if needed is not None:
        return finder.forest.live(finder.nearest(needed)) if needed else NO_INTS
    nodes = finder.candidates.nodes()
    if finder.tag:
        return nodes
    # A container can be a hit only by words of its own.
    with_words = finder.forest.live(finder.nearest(finder.sites(query)))
    return distinct(np.append(nodes[finder.forest.flags(nodes) & Flag.CONTAINER == 0], with_words))


def _work_outwards(finder: Finder, query: Query, additions: Sequence[Query]) -> Ints:
    """The keys of the hits, ascending: the number of the addition, then the node."""
    each = [_nearest_rows(finder, And((query, addition))) for addition in additions]
    layers = [np.concatenate([rows | at << _NODE_BITS for at, rows in enumerate(each)])]
    while len(layers[-1]):
        _, keys = _around(finder, layers[-1])
        layers.append(keys[firsts(keys)])
    keys = distinct(np.concatenate(layers))
    return keys[_Outline(finder, keys, additions).passing(query)] if len(keys) else keys


def _around(finder: Finder, keys: Ints) -> tuple[Ints, Ints]:
    inner, outer = finder.around(keys & _NODE)
    return inner, keys[inner] & ~_NODE | outer


def _lanes(unit: Query) -> list[Query]:
    """Words are counted apart from `tag:` scopes, since those in attributes stop at text."""
    leaves = tree.leaves(unit)
    words = tuple(leaf for leaf in leaves if isinstance(leaf, Text))
    others = tuple(leaf for leaf in leaves if not isinstance(leaf, Text))
    return [Or(words), Or(others)] if words and others else [unit]


class _Outline:
    """Nested candidates, each a row. One row more than there are takes what none of them does.

    A lane holds the counts of one part of the query. The last is that of each row's addition.
    """

    def __init__(self, finder: Finder, keys: Ints, additions: Sequence[Query]) -> None:
        self._finder, self._keys, self._size = finder, keys, len(keys)
        self._nodes = keys & _NODE
        edges = keys.searchsorted(np.arange(len(additions) + 1) << _NODE_BITS).tolist()
        self._additions = list(zip(additions, map(slice, edges, edges[1:]), strict=True))
        self._above = np.full(self._size, self._size)
        inner, outer = _around(finder, keys)
        self._above[inner] = keys.searchsorted(outer)
        textless = finder.forest.flags(self._nodes) & Flag.TEXTLESS != 0
        reaches_text = textless & ~textless.take(self._above, mode="clip")
        self._above_for_words = np.where(reaches_text, self._size, self._above)
        # What several additions share is counted once.
        shared = distinct(self._nodes) if len(additions) > 1 else self._nodes
        self._judge = Judge(finder, shared)
        self._shared = (
            shared.searchsorted(self._nodes) if len(additions) > 1 else np.arange(len(keys))
        )

    def passing(self, query: Query) -> Bools:
        units = {unit: _lanes(unit) for unit in tree.units(query)}
        lanes = [lane for own in units.values() for lane in own]
        numbers = {unit: [lanes.index(lane) for lane in own] for unit, own in units.items()}
        total, targets = self._count(lanes)
        overlaps = list(self._overlaps(lanes))
        free, passes = total.copy(), np.zeros(self._size + 1, np.bool_)
        level = np.append(self._finder.candidates.levels(self._nodes), 0)
        for current in range(int(level.max()), 0, -1):
            rows = (level == current).nonzero()[0]
            if not len(rows):
                continue
            for lane, each in overlaps:
                blocked = each.blocked(passes[each.inner]) & (level[each.node] == current)
                np.subtract.at(free[lane], each.node[blocked], 1)
            left = free.take(rows, axis=1)
            has = {
                unit: reduce(np.logical_or, [left[at] > 0 for at in own])
                for unit, own in numbers.items()
            }
            passes[rows] = is_hit = self._judge.satisfied(
                query, has.__getitem__, self._shared[rows]
            ) & (left[-1] > 0)
            taken = total.take(rows, axis=1) - left * ~is_hit
            np.subtract.at(free.ravel(), targets.take(rows, axis=1).ravel(), taken.ravel())
        return passes[:-1]

    def _count(self, lanes: list[Query]) -> tuple[Ints, Ints]:
        """The counts by lane and row, and for each the flat index of the one that includes it."""
        total = np.zeros((len(lanes) + 1, self._size + 1), np.int32)
        targets = np.full(total.shape, self._size)
        for at, lane in enumerate(lanes):
            total[at, :-1] = self._judge.count(lane)[self._shared]
            is_words = isinstance(tree.leaves(lane)[0], Text)
            targets[at, :-1] = self._above_for_words if is_words else self._above
        for addition, rows in self._additions:
            if isinstance(addition, Text):
                total[-1, rows] = Judge(self._finder, self._nodes[rows]).count(addition)
                targets[-1, rows] = self._above_for_words[rows]
            else:  # a condition is never used up
                total[-1, rows] = self._judge.satisfied(
                    addition, self._judge.has, self._shared[rows]
                )
        return total, targets + np.arange(0, total.size, self._size + 1)[:, None]

    def _overlaps(self, lanes: list[Query]) -> Iterator[tuple[int, Overlaps]]:
        """By lane, with rows in place of nodes."""
        numbers = np.arange(len(self._additions))[:, None]
        parts = [(at, lane, numbers) for at, lane in enumerate(lanes)]
        parts += [(-1, each, numbers[at : at + 1]) for at, (each, _) in enumerate(self._additions)]
        for lane, part, additions in parts:
            if found := find_overlaps(self._finder, self._finder.sites(part)):
                node, inner = (
                    self._rows(nodes | additions << _NODE_BITS)
                    for nodes in (found.node, found.inner)
                )
                which = found.which + np.arange(len(additions))[:, None] * len(found.node)
                yield lane, Overlaps(node, which.ravel(), inner)

    def _rows(self, keys: Ints) -> Ints:
        keys = keys.ravel()
        return np.where(among(keys, self._keys), self._keys.searchsorted(keys), self._size)
