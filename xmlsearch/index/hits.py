"""All the hits of a query in a snapshot, as arrays. Python touches only those that are shown."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Floats, Ints, counted
from xmlsearch.documents.tagpath import TagPath
from xmlsearch.index import ranking
from xmlsearch.index.finding import Finder
from xmlsearch.index.forests import OneBlock, Stitched, forests
from xmlsearch.index.matching import count_each, match
from xmlsearch.index.occurrences import Occurrences, innermost_occurrences, occurrences_in
from xmlsearch.index.ranking import Matched, Statistics
from xmlsearch.index.selection import select
from xmlsearch.index.snapshot import Snapshot
from xmlsearch.index.spans import Found
from xmlsearch.query import tree
from xmlsearch.query.tree import And, Query, Term

_INDEX_BITS = 31
_TIER_SHIFT = np.int32(29)
_SORTED_WHOLE = 100  # hits; more are cut down to the best first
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


class _Ranking(NamedTuple):
    score: Floats
    tier: Ints
    demerit: Ints  # the lower the better


_UNRANKED = _Ranking(np.empty(0, np.float32), NO_INTS, NO_INTS)


class Hits:
    """Hits are numbered block by block: elements in document order, then attributes."""

    def __init__(self, snapshot: Snapshot, query: Query, tag: TagPath | None) -> None:
        self.snapshot, self.query, self.tag = snapshot, query, tag
        self.sought = tree.sought(query)
        self._by_finder: dict[Finder, Ints] = {}
        self._matched: list[Matched] = []
        for forest in forests(snapshot, query, tag):
            finder = Finder(forest, tag, match)
            nodes, counts = match(finder, query)
            self._by_finder[finder] = nodes
            if len(nodes) and isinstance(forest, OneBlock):
                self._matched.append(Matched(finder, forest, nodes, counts))
            elif len(nodes) and isinstance(forest, Stitched):
                nodes = forest.to_fullest_pieces(nodes, finder.sites(And(tuple(self.sought))))
                pieces = forest.split(nodes)
                self._matched += [Matched(finder, at, own, {}) for at, own in pieces if len(own)]
        self._firsts = [0]
        for matched in self._matched:
            self._firsts.append(self._firsts[-1] + len(matched.nodes))
        self.total = self._firsts[-1]
        self._path: Ints | None = None
        self._ranking: _Ranking | None = None

    def by_part(self) -> Iterator[tuple[int, slice, Ints]]:
        """Each part that has hits: its number, the hits' numbers, and their nodes."""
        for matched, bounds in zip(self._matched, pairwise(self._firsts), strict=True):
            yield matched.source.number, slice(*bounds), matched.nodes

    @property
    def path(self) -> Ints:
        """Per hit, an index into the snapshot's paths."""
        if self._path is None:
            numbers = self.snapshot.path_numbers
            self._path = _joined(
                [
                    numbers[source.number].take(source.block.kind.take(nodes))
                    for _, source, nodes, _ in self._matched
                ]
            )
        return self._path

    def path_counts(self) -> tuple[Ints, Ints]:
        """The paths that have hits, ascending, and how many each has."""
        paths = self.path.copy()
        paths.sort()
        return counted(paths)

    @property
    def score(self) -> Floats:
        return self._ranked().score

    @property
    def tier(self) -> Ints:
        return self._ranked().tier

    def _ranked(self) -> _Ranking:
        if self._ranking is None:
            self._ranking = self._rank() if self.total else _UNRANKED
        return self._ranking

    def _rank(self) -> _Ranking:
        statistics = self._statistics()
        scores, tiers = zip(*[ranking.bm25(m, statistics) for m in self._matched], strict=True)
        score, tier = _joined(scores), _joined(tiers)
        clauses = self.query.queries if isinstance(self.query, And) else ()
        if len(clauses) > 1 and len(required := [t for t in self.sought if t in clauses]) > 1:
            is_best = np.full(self.total, self.total <= ranking.RESCORED)
            if self.total > ranking.RESCORED:
                is_best[_first(_demerit(score, tier), ranking.RESCORED)] = True
            for matched, (_, own, _) in zip(self._matched, self.by_part(), strict=True):
                ranking.weigh_closeness(matched, required, is_best[own], score[own], tier[own])
        return _Ranking(score, tier, _demerit(score, tier))

    def _statistics(self) -> Statistics:
        count, average_length, share = self.snapshot.derived(_measure_candidates, self.tag)
        is_disjunction = tree.any_leaf_suffices(self.query)
        idf = dict.fromkeys(self.sought, 1.0)
        finders = [f for f in self._by_finder if not f.candidates.is_empty] if len(idf) > 1 else []
        for text in idf if finders else ():
            if is_disjunction or not isinstance(text, Term):
                having: float = sum([len(f.nearest(f.sites(text))) for f in finders])
            else:
                # Counting the candidates that have a common word would cost more than the search.
                found = [block.find(text, self.tag) for f in finders for block in f.forest.members]
                having = -count * math.expm1(-sum(map(Found.frequency, found)) * share)
            idf[text] = ranking.inverse_frequency(count, having)
        return Statistics(idf, average_length, is_disjunction)

    @cached_property
    def merit(self) -> Ints:
        """Distinct integers, the greater the better: tier, then score, then the earlier hit."""
        merit = (~self._ranked().demerit).astype(np.int64)
        merit <<= _INDEX_BITS
        merit += np.arange(self.total, 0, -1)
        return merit

    def best(self, count: int, among: Ints | None = None) -> Ints:
        """The numbers of the best hits, best first. `among` is ascending."""
        demerit = self._ranked().demerit
        if among is None:
            return _first(demerit, count)
        return among.take(_first(demerit.take(among), count))

    def best_of_each(self, group: Ints, groups: int, count: int) -> list[list[int]]:
        """The best hits of each group, given each hit's group."""
        merit, best = self.merit.copy(), [list[int]() for _ in range(groups)]
        for _ in range(count):
            top = np.zeros(groups, np.int64)
            np.maximum.at(top, group, merit)
            filled = top.nonzero()[0]
            numbers = self.total - (top[filled] & ((1 << _INDEX_BITS) - 1))
            merit[numbers] = 0
            for each, number in zip(filled.tolist(), numbers.tolist(), strict=True):
                best[each].append(number)
        return best

    @cached_property
    def record(self) -> Ints:
        """Per hit, a number that it shares with the other hits of its record."""
        return _joined([m.source.records(m.nodes) | m.source.number << 32 for m in self._matched])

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
        return sum(len(match(finder, query).nodes) for finder in self._by_finder)

    def count_each(self, additions: Sequence[Query]) -> list[int]:
        """This query's total with each word, phrase or condition added in turn."""
        counts = [
            count_each(finder, self.query, nodes, additions)
            for finder, nodes in self._by_finder.items()
            if len(nodes)
        ]
        return list(map(sum, zip([0] * len(additions), *counts, strict=True)))


def _demerit(score: Floats, tier: Ints) -> Ints:
    # The bits of a non-negative float sort as it does. The last two make room for the tier.
    merit = score.view(np.int32) >> 2
    merit |= tier << _TIER_SHIFT
    return np.invert(merit, merit)


def _first(keys: Ints, count: int) -> Ints:
    """Where the lowest keys are, lowest first. Of equal ones, the earlier comes first."""
    if len(keys) <= max(count, _SORTED_WHOLE):
        return keys.argsort(kind="stable")[:count]
    parted = keys.copy()
    parted.partition(count)
    chosen = (keys <= parted[count]).nonzero()[0]
    return chosen.take(keys.take(chosen).argsort(kind="stable")[:count])


def _joined(parts: Sequence[Ints]) -> Ints:
    return parts[0] if len(parts) == 1 else np.concatenate(parts) if parts else NO_INTS


def _measure_candidates(snapshot: Snapshot, tag: TagPath | None) -> tuple[int, float, float]:
    """How many there are, their average words, and the share of all words that one has."""
    selections = [select(part, tag) for part in snapshot.parts]
    count = sum(selection.count for selection in selections)
    average = max(1, sum(selection.words for selection in selections) / count)
    return count, average, average / max(1, sum(part.block.stream.size for part in snapshot.parts))
