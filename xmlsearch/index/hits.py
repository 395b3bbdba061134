"""All the hits of a query in a snapshot, as arrays. Python touches only those that are shown."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Floats, Ints, distinct
from xmlsearch.documents.tagpath import TagPath
from xmlsearch.index.forests import Forest, OneBlock, forests
from xmlsearch.index.matching import Matcher, records
from xmlsearch.index.occurrences import Occurrences
from xmlsearch.index.ranking import Ranked, Statistics, inverse_frequency, rank
from xmlsearch.index.selection import select
from xmlsearch.index.snapshot import Snapshot
from xmlsearch.query import tree
from xmlsearch.query.tree import Query

_INDEX_BITS = 31


class Located(NamedTuple):
    """A hit: its part's number in the snapshot, its node there, and the occurrences in it."""

    part: int
    node: int
    found: Occurrences


class Hits:
    """Hits are numbered block by block: elements in document order, then attributes."""

    def __init__(self, snapshot: Snapshot, query: Query, tag: TagPath | None) -> None:
        self.snapshot, self.query, self.tag = snapshot, query, tag
        self.sought = tree.sought(query)
        terms = {text: number for number, text in enumerate(self.sought)}
        tags = [tag, *(part.tag for part in tree.walk(query) if isinstance(part, tree.Scope))]
        self._matchers = [Matcher(forest, terms) for forest in forests(snapshot, tags)]
        matched = [(matcher.forest, matcher.match(query, tag)) for matcher in self._matchers]
        matched = [(forest, found) for forest, found in matched if found.size]
        statistics = self._statistics() if matched else None
        self._ranked: list[tuple[Forest, Ranked]] = [
            (forest, rank(forest, found, statistics)) for forest, found in matched if statistics
        ]
        self._firsts = [0, *accumulate(len(ranked.nodes) for _, ranked in self._ranked)]
        self.total = self._firsts[-1]

    def _statistics(self) -> Statistics:
        selections = [select(part, self.tag) for part in self.snapshot.parts]
        count = sum(selection.count for selection in selections)
        having = np.zeros(max(len(self.sought), 1), np.int64)
        for matcher in self._matchers if len(self.sought) > 1 else ():
            for leaf in tree.leaves(self.query):
                found = matcher.at_candidates(leaf, self.tag)
                pairs = distinct(found.node * len(having) + found.term)
                having += np.bincount(pairs % len(having), minlength=len(having))
        return Statistics(
            inverse_frequency(count, having),
            max(1, sum(selection.words for selection in selections) / count),
            tree.any_leaf_suffices(self.query),
        )

    def by_part(self) -> Iterator[tuple[int, slice, Ints]]:
        """Each part that has hits: its number, the hits' numbers, and their nodes."""
        first = 0
        for forest, ranked in self._ranked:
            for part, nodes in forest.split(ranked.nodes):
                if len(nodes):
                    yield part, slice(first, first + len(nodes)), nodes
                    first += len(nodes)

    @cached_property
    def path(self) -> Ints:
        """Per hit, an index into the snapshot's paths."""
        numbers, parts = self.snapshot.path_numbers, self.snapshot.parts
        paths = [numbers[at].take(parts[at].block.kind.take(own)) for at, _, own in self.by_part()]
        return np.concatenate(paths) if paths else NO_INTS

    @cached_property
    def score(self) -> Floats:
        return np.concatenate([np.empty(0, np.float32), *(r.score for _, r in self._ranked)])

    @cached_property
    def tier(self) -> Ints:
        return np.concatenate([np.empty(0, np.int8), *(r.tier for _, r in self._ranked)])

    @cached_property
    def merit(self) -> Ints:
        """Distinct integers, the greater the better: tier, then score, then the earlier hit."""
        # The bits of a non-negative float sort as it does. The last two make room for the tier.
        merit = self.tier.astype(np.int64) << 29 | self.score.view(np.int32) >> 2
        merit <<= _INDEX_BITS
        merit += np.arange(self.total, 0, -1)
        return merit

    def best(self, count: int, among: Ints | None = None) -> Ints:
        """The numbers of the best hits, best first."""
        merit = self.merit if among is None else self.merit[among]
        if count < len(merit):
            merit = np.partition(merit, -count)[len(merit) - count :] if count else NO_INTS
        return self._numbers(np.sort(merit)[::-1])

    def best_of_each(self, group: Ints, groups: int, count: int) -> list[list[int]]:
        """The best hits of each group, given each hit's group."""
        merit, best = self.merit.copy(), [list[int]() for _ in range(groups)]
        for _ in range(count):
            top = np.zeros(groups, np.int64)
            np.maximum.at(top, group, merit)
            filled = top.nonzero()[0]
            numbers = self._numbers(top[filled])
            merit[numbers] = 0
            for each, number in zip(filled.tolist(), numbers.tolist(), strict=True):
                best[each].append(number)
        return best

    def _numbers(self, merit: Ints) -> Ints:
        return self.total - (merit & ((1 << _INDEX_BITS) - 1))

    @cached_property
    def record(self) -> Ints:
        """Per hit, a number that it shares with the other hits of its record."""
        parts = self.snapshot.parts
        found = [records(OneBlock(parts[at], at), own) | at << 32 for at, _, own in self.by_part()]
        return np.concatenate([NO_INTS, *found])

    def locate(self, number: int) -> Located:
        """With every occurrence inside the hit, those of hits further in included."""
        at = bisect_right(self._firsts, number) - 1
        forest, ranked = self._ranked[at]
        index = number - self._firsts[at]
        node = int(ranked.nodes[index])
        after = index + 1
        if isinstance(forest, OneBlock) and node < forest.block.elements:
            end = forest.block.end(node)
            after = after if end == node + 1 else int(ranked.nodes.searchsorted(end))
        stop = ranked.first[after] if after < len(ranked.first) else None
        return Located(*forest.localize(node, ranked.found.take(slice(ranked.first[index], stop))))

    def count(self, query: Query) -> int:
        """The total of another query under the same tag, reusing what this one looked up.

        Its `tag:` scopes must be among this query's.
        """
        return sum(len(distinct(matcher.match(query, self.tag).node)) for matcher in self._matchers)
