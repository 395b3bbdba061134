"""Orders hits: by tier first, and within a tier by BM25 with a bonus for closeness."""

import math
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import Floats, Ints, ranges
from xmlsearch.documents.table import Flag
from xmlsearch.index.finding import Finder
from xmlsearch.index.forests import OneBlock
from xmlsearch.index.sites import NO_POSITIONS, Rows, Sites
from xmlsearch.index.spans import Found

# Tiers. EXACT has every word in the very form asked for; in an OR query any form will do.
FAR_APART, IN_VALUES, LOOSE, EXACT = map(np.int8, range(4))

_K1, _B = 1.2, 0.75
_LOOSE_WEIGHT = 0.8
_CLOSENESS_BONUS = 0.5  # the most that it adds, as a share of the score
RESCORED = 200  # the best hits by BM25, among which closeness is measured
_HUGE = 200  # words
_MOST_ANCHORS = 64  # occurrences of the rarest word tried in one hit
_SIDES = np.array([[0], [1]])  # the next occurrence, and the one before it


class Matched(NamedTuple):
    """One block's hits, ascending, and where each of the query's words and phrases is."""

    finder: Finder
    source: OneBlock
    nodes: Ints
    found: list[Found]


class Statistics(NamedTuple):
    """Over the candidates of the whole snapshot, so that scores compare across blocks."""

    idf: list[float]  # per word or phrase
    average_length: float
    is_disjunction: bool


def inverse_frequency(candidates: int, having: float) -> float:
    having = min(having, candidates)
    return math.log1p((candidates - having + 0.5) / (having + 0.5))


def bm25(matched: Matched, statistics: Statistics) -> tuple[Floats, Ints]:
    """Each hit's score and tier."""
    block, nodes = matched.source.block, matched.nodes
    norm = block.length.take(nodes) * np.float32(_K1 * _B / statistics.average_length)
    norm += np.float32(_K1 * (1 - _B))
    tier = np.where(block.flags.take(nodes) & Flag.TEXTLESS, IN_VALUES, EXACT)
    score = np.zeros(len(nodes), np.float32)
    frequency = _Frequencies(matched, statistics.is_disjunction)
    tiers_forms = len(matched.found) == 1 or not statistics.is_disjunction
    for (own, loose), idf in zip(matched.found, statistics.idf, strict=True):
        if not (own or loose):
            continue
        weight = frequency.of(own)
        if loose:
            others = frequency.of(loose)
            if tiers_forms:
                tier[(weight == 0) & (others > 0) & (tier == EXACT)] = LOOSE
            weight += others * np.float32(_LOOSE_WEIGHT)
        score += weight * np.float32(idf * (_K1 + 1)) / (weight + norm)
    return score, tier


class _Frequencies:
    def __init__(self, matched: Matched, is_disjunction: bool) -> None:
        self._matched = matched
        self._rows: Rows | None = None
        # In an OR query every tallied candidate that is live is a hit, so nothing is counted twice.
        is_tallied = is_disjunction and matched.finder.forest is matched.source
        self._tallies = matched.finder.tallies if is_tallied else {}

    def of(self, found: list[Sites]) -> Floats:
        nodes = self._matched.nodes
        if len(found) == 1 and found[0] in self._tallies and self._tallies[found[0]][0] is nodes:
            return self._tallies[found[0]][1].astype(np.float32)
        total = np.zeros(len(nodes), np.float32)
        for sites in found:
            if sites in self._tallies:
                having, counts = self._tallies[sites]
                at = np.minimum(nodes.searchsorted(having), len(nodes) - 1)
                is_hit = nodes[at] == having
                total[at[is_hit]] += counts[is_hit]
            else:
                self._rows = self._rows or Rows(sites.block, nodes)
                total += sites.count_in(self._rows)
        return total


def weigh_closeness(
    matched: Matched, required: list[int], best: Ints, score: Floats, tier: Ints
) -> None:
    """Raises the scores of the `best` hits by how close their words are, and flags the far apart.

    `required` are the words and phrases that every hit has.
    """
    block, nodes = matched.source.block, matched.nodes
    flags = block.flags.take(nodes)
    is_huge = (flags & (Flag.OWN_TEXT | Flag.TEXTLESS) == 0) & (block.length.take(nodes) > _HUGE)
    is_best = np.zeros(len(nodes), np.bool_)
    is_best[best] = True
    if matched.finder.tag is None:
        # Its words are those that the hits inside it left over.
        outer = is_huge[:-1].nonzero()[0]
        outer = outer[nodes[outer + 1] < block.ends(nodes[outer])]
        tier[outer], is_huge[outer], is_best[outer] = FAR_APART, False, False
    measured = (is_huge | is_best & (flags & Flag.TEXTLESS == 0)).nonzero()[0]
    if len(measured):
        found = [matched.found[number] for number in required]
        slack = _slack(Rows(block, nodes[measured]), [own + loose for own, loose in found])
        tier[measured[(slack > _HUGE) & is_huge[measured]]] = FAR_APART
        score[measured] *= 1 + is_best[measured] * _CLOSENESS_BONUS / (1 + slack)


def _slack(rows: Rows, terms: list[list[Sites]]) -> Ints:
    """Per row, about how many other words lie between the rarest term and the farthest other."""
    slack = np.full(len(rows.nodes), 1 << 32)
    starts = sorted(map(_starts, terms), key=len)
    if not len(starts[0]):
        return slack
    first, after = (starts[0].searchsorted(edge) for edge in rows.positions)
    sizes = np.minimum(after - first, _MOST_ANCHORS)
    anchors, row = starts[0].take(ranges(first, sizes)), np.arange(len(sizes)).repeat(sizes)
    low, high = (edge[row] for edge in rows.positions)
    reach, at = np.zeros(len(row), np.int64), anchors.astype(np.int64)
    for others in starts[1:]:
        beside = others.take(others.searchsorted(anchors) - _SIDES, mode="clip")
        distance = np.where((beside >= low) & (beside < high), np.abs(beside - at), 1 << 32)
        np.maximum(reach, distance.min(axis=0), out=reach)
    np.minimum.at(slack, row, np.maximum(reach - len(starts) + 1, 0))
    return slack


def _starts(found: list[Sites]) -> Ints:
    starts = [sites.starts() for sites in found]
    return starts[0] if len(starts) == 1 else np.sort(np.concatenate([NO_POSITIONS, *starts]))
