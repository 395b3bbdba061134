"""All the hits of a query in a snapshot, as arrays. Python touches only those that are shown."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Floats, Ints
from xmlsearch.documents.tagpath import TagPath
from xmlsearch.index import ranking
from xmlsearch.index.finding import Finder, records
from xmlsearch.index.forests import Stitched, forests
from xmlsearch.index.matching import count_each, match
from xmlsearch.index.occurrences import Occurrences, innermost_occurrences, occurrences_in
from xmlsearch.index.ranking import Matched, Statistics
from xmlsearch.index.selection import select
from xmlsearch.index.snapshot import Snapshot
from xmlsearch.query import tree
from xmlsearch.query.tree import And, Query

_INDEX_BITS = 31
_TIER_BITS = np.arange(4, dtype=np.int32) << 29
_MOST_MARKED = 100  # occurrences of one word looked at in a hit that is shown


class Match(NamedTuple):
    start: int  # positions
    end: int
    term: int  # which of `Hits.sought`


class Located(NamedTuple):
    """A hit: its part's number in the snapshot, its node there, and its matches in order."""

    part: int
    node: int
    matches: list[Match]


class Hits:
    """Hits are numbered block by block: elements in document order, then attributes."""

    def __init__(self, snapshot: Snapshot, query: Query, tag: TagPath | None) -> None:
        self.snapshot, self.query, self.tag = snapshot, query, tag
        self.sought = tree.sought(query)
        finders = (Finder(forest, tag, match) for forest in forests(snapshot, query, tag))
        self._by_finder = {finder: match(finder, query) for finder in finders}
        self._matched = [each for pair in self._by_finder.items() for each in self._by_block(*pair)]
        self._firsts = [0, *accumulate(len(matched.nodes) for matched in self._matched)]
        self.total = self._firsts[-1]

    def _by_block(self, finder: Finder, nodes: Ints) -> list[Matched]:
        forest = finder.forest
        if not len(nodes):
            return []
        if isinstance(forest, Stitched):
            nodes = forest.to_fullest_pieces(nodes, finder.sites(And(tuple(self.sought))))
        return [
            Matched(finder, source, own, [source.find(text, self.tag) for text in self.sought])
            for source, own in forest.split(nodes)
            if len(own)
        ]

    def by_part(self) -> Iterator[tuple[int, slice, Ints]]:
        """Each part that has hits: its number, the hits' numbers, and their nodes."""
        for matched, bounds in zip(self._matched, pairwise(self._firsts), strict=True):
            yield matched.source.number, slice(*bounds), matched.nodes

    @cached_property
    def path(self) -> Ints:
        """Per hit, an index into the snapshot's paths."""
        numbers = self.snapshot.path_numbers
        return _joined(
            [
                numbers[m.source.number].take(m.source.block.kind.take(m.nodes))
                for m in self._matched
            ]
        )

    @property
    def score(self) -> Floats:
        return self._ranked[0]

    @property
    def tier(self) -> Ints:
        return self._ranked[1]

    @cached_property
    def _ranked(self) -> tuple[Floats, Ints]:
        if not self.total:
            return np.empty(0, np.float32), NO_INTS
        statistics = self._statistics()
        scores, tiers = zip(
            *[ranking.bm25(each, statistics) for each in self._matched], strict=True
        )
        score, tier = _joined(scores), _joined(tiers)
        clauses = self.query.queries if isinstance(self.query, And) else ()
        required = [number for number, text in enumerate(self.sought) if text in clauses]
        if len(required) > 1:
            best = np.sort(self._best_of(self._merit(score, tier), ranking.RESCORED))
            for matched, (first, after) in zip(self._matched, pairwise(self._firsts), strict=True):
                own = best[best.searchsorted(first) : best.searchsorted(after)] - first
                ranking.weigh_closeness(
                    matched, required, own, score[first:after], tier[first:after]
                )
        return score, tier

    def _statistics(self) -> Statistics:
        count, average_length, share = self.snapshot.derived(_measure_candidates, self.tag)
        is_disjunction = tree.any_leaf_suffices(self.query)
        idf = [1.0] * len(self.sought)
        for number, text in enumerate(self.sought if len(self.sought) > 1 else ()):
            found = [
                (finder, finder.sites(text))
                for finder in self._by_finder
                if not finder.candidates.is_empty
            ]
            if is_disjunction:
                having: float = sum(len(finder.nearest(sites)) for finder, sites in found)
            else:
                # Counting the candidates that have a common word would cost more than the search.
                occurrences = sum(each.size for _, sites in found for each in sites)
                having = -count * math.expm1(-occurrences * share)
            idf[number] = ranking.inverse_frequency(count, having)
        return Statistics(idf, average_length, is_disjunction)

    @cached_property
    def merit(self) -> Ints:
        """Distinct integers, the greater the better: tier, then score, then the earlier hit."""
        return self._merit(*self._ranked)

    def _merit(self, score: Floats, tier: Ints) -> Ints:
        # The bits of a non-negative float sort as it does. The last two make room for the tier.
        merit = (score.view(np.int32) >> 2 | _TIER_BITS.take(tier)).astype(np.int64)
        merit <<= _INDEX_BITS
        merit += np.arange(self.total, 0, -1)
        return merit

    def best(self, count: int, among: Ints | None = None) -> Ints:
        """The numbers of the best hits, best first."""
        return self._best_of(self.merit if among is None else self.merit[among], count)

    def _best_of(self, merit: Ints, count: int) -> Ints:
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
        return _joined([records(m.source, m.nodes) | m.source.number << 32 for m in self._matched])

    def locate(self, numbers: Sequence[int]) -> list[Located]:
        """With the occurrences inside each hit, those of hits further in included."""
        located: dict[int, Located] = {}
        by_block: dict[int, list[int]] = {}
        for number in set(numbers):
            by_block.setdefault(bisect_right(self._firsts, number) - 1, []).append(number)
        for at, own in by_block.items():
            finder, source, nodes, _ = self._matched[at]
            nodes = nodes[np.array(own) - self._firsts[at]]
            found = occurrences_in(finder, self.query, source.block, nodes, _MOST_MARKED)
            hits = [Located(source.number, node, []) for node in nodes.tolist()]
            columns = (
                column.tolist() for column in (found.start, found.end, found.term, found.row)
            )
            for start, end, term, row in sorted(zip(*columns, strict=True)):
                hits[row].matches.append(Match(start, end, term))
            located.update(zip(own, hits, strict=True))
        return [located[number] for number in numbers]

    def occurrences(self) -> Iterator[tuple[int, Occurrences]]:
        """For each part, every place that is matched, once, with its innermost hit as its row."""
        first = 0
        for finder, each in groupby(self._matched, key=lambda matched: matched.finder):
            hits = [(matched.source, matched.nodes) for matched in each]
            for source, nodes, numbers in finder.forest.pieces(hits):
                found = innermost_occurrences(finder, self.query, source.block, nodes)
                yield source.number, found._replace(row=numbers[found.row] + first)
            first += sum(len(nodes) for _, nodes in hits)

    def count(self, query: Query) -> int:
        """The total of another query, whose `tag:` scopes are among this one's, under this tag."""
        return sum(len(match(finder, query)) for finder in self._by_finder)

    def count_each(self, additions: Sequence[Query]) -> list[int]:
        """This query's total with each word, phrase or condition added in turn."""
        counts = [
            count_each(finder, self.query, nodes, additions)
            for finder, nodes in self._by_finder.items()
            if len(nodes)
        ]
        return list(map(sum, zip([0] * len(additions), *counts, strict=True)))


def _joined(parts: Sequence[Ints]) -> Ints:
    return parts[0] if len(parts) == 1 else np.concatenate(parts) if parts else NO_INTS


def _measure_candidates(snapshot: Snapshot, tag: TagPath | None) -> tuple[int, float, float]:
    """How many there are, their average words, and the share of all words that one has."""
    selections = [select(part, tag) for part in snapshot.parts]
    count = sum(selection.count for selection in selections)
    average = max(1, sum(selection.words for selection in selections) / count)
    return count, average, average / max(1, sum(part.block.stream.size for part in snapshot.parts))
