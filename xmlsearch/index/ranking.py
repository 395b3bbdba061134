"""Orders hits: by tier first, and within a tier by BM25 with a bonus for closeness."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import Bools, Floats, Ints, ranges
from xmlsearch.documents.table import Flag
from xmlsearch.index.bitmaps import count_before
from xmlsearch.index.finding import Finder
from xmlsearch.index.forests import OneBlock
from xmlsearch.index.sites import NO_POSITIONS, Rows, Sites
from xmlsearch.index.spans import Found
from xmlsearch.query.tree import Text

# Tiers. EXACT has every word in the very form asked for; in an OR query any form will do.
FAR_APART, IN_VALUES, LOOSE, EXACT = map(np.int8, range(4))

_TIER_BY_FLAGS = np.where(np.arange(256) & Flag.TEXTLESS, IN_VALUES, EXACT)
_ANY_TEXT_FLAG = Flag.OWN_TEXT | Flag.TEXTLESS

_K1, _B = 1.2, 0.75
_LOOSE_WEIGHT = 0.8
_CLOSENESS_BONUS = 0.5  # the most that it adds, as a share of the score
RESCORED = 200  # the best hits by BM25, among which closeness is measured
_HUGE = 200  # words
_MOST_ANCHORS = 64  # occurrences of the rarest word tried in one hit
_ENDLESS = 1 << 32
_SIDES = np.array([[0], [1]])  # the next occurrence, and the one before it


class Matched(NamedTuple):
    """One block's hits, ascending, and any counts in them that are already known."""

    finder: Finder
    source: OneBlock
    nodes: Ints
    counts: Mapping[Sites, Ints]

    def find(self, text: Text) -> Found:
        return self.source.find(text, self.finder.tag)


class Statistics(NamedTuple):
    """Over the candidates of the whole snapshot, so that scores compare across blocks."""

    idf: dict[Text, float]  # of each word or phrase
    average_length: float
    is_disjunction: bool


def inverse_frequency(candidates: int, having: float) -> float:
    having = min(having, candidates)
    return math.log1p((candidates - having + 0.5) / (having + 0.5))


def bm25(matched: Matched, statistics: Statistics) -> tuple[Floats, Ints]:
    """Each hit's score and tier."""
    block, nodes = matched.source.block, matched.nodes
    norm = block.length.take(nodes).astype(np.float32)
    norm *= _K1 * _B / statistics.average_length
    norm += _K1 * (1 - _B)
    tier = _TIER_BY_FLAGS.take(block.flags.take(nodes))
    score = np.zeros(len(nodes), np.float32)
    frequencies = _Frequencies(matched, statistics.is_disjunction)
    tiers_forms = len(statistics.idf) == 1 or not statistics.is_disjunction
    for text, idf in statistics.idf.items():
        found = matched.find(text)
        if not found.sites:
            continue
        weight = frequencies.of(found.sites, found.sites)
        if loose := found.loose():
            others = frequencies.of(loose, found.sites)
            if tiers_forms:
                tier[(weight == others) & (others > 0) & (tier == EXACT)] = LOOSE
            weight -= others * (1 - _LOOSE_WEIGHT)
        saturation = weight + norm
        weight *= idf * (_K1 + 1)
        weight /= saturation
        score += weight
    return score, tier


class _Frequencies:
    def __init__(self, matched: Matched, is_disjunction: bool) -> None:
        self._matched = matched
        self._rows: Rows | None = None
        # In an OR query every tallied candidate that is live is a hit, so nothing is counted twice.
        self._is_tallied = is_disjunction and matched.finder.forest is matched.source

    def of(self, sites: Sites, all_forms: Sites) -> Floats:
        finder, _, nodes, known = self._matched
        if sites in known:
            return known[sites].astype(np.float32)
        if not (self._is_tallied and all_forms in finder.tallies):
            self._rows = self._rows or Rows(sites.block, nodes)
            return sites.count_in(self._rows).astype(np.float32)
        having, counts = finder.tally(sites)
        if having is nodes:
            return counts.astype(np.float32)
        # One that is no hit has its count put past the end.
        spread, at = np.zeros(len(nodes) + 1, np.float32), count_before(nodes, having)
        at[nodes.take(at, mode="clip") != having] = -1
        spread[at] = counts
        return spread[:-1]


def weigh_closeness(
    matched: Matched, required: list[Text], is_best: Bools, score: Floats, tier: Ints
) -> None:
    """Raises the scores of the best hits by how close their words are, and flags the far apart.

    `required` are the words and phrases that every hit has.
    """
    block, nodes = matched.source.block, matched.nodes
    flags = block.flags.take(nodes)
    is_measured = is_best & (flags & Flag.TEXTLESS == 0)
    is_huge = (flags & _ANY_TEXT_FLAG == 0) & (block.length.take(nodes) > _HUGE)
    if np.count_nonzero(is_huge):
        is_measured |= is_huge
        if matched.finder.tag is None:
            # Its words are those that the hits inside it left over.
            outer = is_huge[:-1].nonzero()[0]
            following = nodes.take(outer + 1)
            holds = block.opening.take(following, mode="clip") < block.closing.take(nodes[outer])
            outer = outer[holds & (following < block.elements)]
            tier[outer], is_measured[outer] = FAR_APART, False
    measured = is_measured.nonzero()[0]
    if len(measured):
        rows, found = Rows(block, nodes.take(measured)), [matched.find(t).sites for t in required]
        starts = [sites.starts(rows) if sites else NO_POSITIONS for sites in found]
        slack = _slack(rows, sorted(starts, key=len))
        tier[measured[(slack > _HUGE) & is_huge.take(measured)]] = FAR_APART
        score[measured] *= 1 + is_best.take(measured) * _CLOSENESS_BONUS / (1 + slack)


def _slack(rows: Rows, starts: list[Ints]) -> Ints:
    """Per row, about how many other words lie between the first term and the farthest other."""
    slack = np.full(len(rows.nodes), _ENDLESS)
    if not len(starts[0]):
        return slack
    before = starts[0].searchsorted(rows.edges)
    first, sizes = before[0], np.minimum(before[1] - before[0], _MOST_ANCHORS)
    anchors, row = starts[0].take(ranges(first, sizes)), np.arange(len(sizes)).repeat(sizes)
    low, high = rows.first.take(row), rows.after.take(row)
    reach, at = len(starts) - 1, anchors.astype(np.int64)
    for others in starts[1:]:
        beside = others.take(others.searchsorted(anchors) - _SIDES, mode="clip")
        distance = np.where((beside >= low) & (beside < high), np.abs(beside - at), _ENDLESS)
        reach = np.maximum(reach, np.minimum(distance[0], distance[1]))
    np.minimum.at(slack, row, reach - (len(starts) - 1))
    return slack
