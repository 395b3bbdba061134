"""Orders hits: by tier first, and within a tier by BM25.

| Tier, best first | Hits |
|---|---|
| 3 | In text, with every word in the very form asked for (or any form, in an OR query) |
| 2 | In text, with an inflection or a near spelling |
| 1 | In attribute values |
| 0 | Far apart: the words only share a large container |
"""

from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import Bools, Floats, Ints, firsts
from xmlsearch.documents.table import Flag
from xmlsearch.index.forests import Forest
from xmlsearch.index.occurrences import Occurrences, Trait

_K1, _B = 1.2, 0.75
_LOOSE_WEIGHT = 0.8
_TIGHT_BONUS = 0.5  # the most that closeness adds, as a share of the score
FAR_APART = 200  # words
_MOST_TERMS_COMPARED = 16

# By an occurrence's traits.
_WEIGHTS = np.where(np.arange(256) & Trait.LOOSE, _LOOSE_WEIGHT, 1).astype(np.float32)
_WEIGHTS[np.arange(256) & Trait.PLACELESS != 0] = 0


class Statistics(NamedTuple):
    """Over the candidates of the whole snapshot, so that scores compare across blocks."""

    idf: Floats  # per term
    average_length: float
    is_disjunction: bool


class Ranked(NamedTuple):
    """One forest's hits, ascending. Hit i's occurrences start at `first[i]` in `found`."""

    nodes: Ints
    score: Floats  # BM25
    tier: Ints
    found: Occurrences
    first: Ints


def inverse_frequency(candidates: int, having: Ints) -> Floats:
    having = np.minimum(having, candidates)
    idf: Floats = np.log1p((candidates - having + 0.5) / (having + 0.5)).astype(np.float32)
    return idf


def rank(forest: Forest, found: Occurrences, statistics: Statistics) -> Ranked:
    terms = len(statistics.idf)
    key = found.node * terms + found.term if terms > 1 else found.node
    if (key[1:] < key[:-1]).any():
        order = key.argsort(kind="stable")
        found, key = found.take(order), key.take(order)
    # A pair is a hit and a term.
    pairs = firsts(key).nonzero()[0]
    weight = _WEIGHTS.take(found.traits)
    frequency = np.add.reduceat(weight, pairs)
    pair_nodes = found.node.take(pairs)
    length = forest.lengths(pair_nodes).astype(np.float32)
    norm = length * np.float32(_K1 * _B / statistics.average_length) + np.float32(_K1 * (1 - _B))
    score = frequency * np.float32(_K1 + 1) / (frequency + norm)
    is_loose = np.zeros(len(pairs), np.bool_)
    if not (statistics.is_disjunction and terms > 1) and (found.traits & Trait.LOOSE).any():
        is_loose = np.bitwise_and.reduceat(found.traits, pairs) & Trait.LOOSE != 0
    nodes, first = pair_nodes, pairs
    if terms > 1:
        hits = firsts(pair_nodes).nonzero()[0]
        score = np.add.reduceat(score * statistics.idf.take(found.term.take(pairs)), hits)
        is_loose = np.logical_or.reduceat(is_loose, hits)
        nodes, first = pair_nodes.take(hits), pairs.take(hits)
    tier = np.where(forest.flags(nodes) & Flag.TEXTLESS, np.int8(1), np.int8(3) - is_loose)
    if 1 < terms <= _MOST_TERMS_COMPARED and not statistics.is_disjunction:
        slack = _slack(found, first, terms, tier == 1)
        score *= 1 + _TIGHT_BONUS / (1 + slack)
        tier[slack > FAR_APART] = 0
    return Ranked(nodes, score, tier, found, first)


def _slack(found: Occurrences, first: Ints, terms: int, in_values: Bools) -> Ints:
    """Per hit, the other words in the shortest stretch that has each of the hit's terms."""
    hit = firsts(found.node).cumsum() - 1
    # Each hit's positions are moved into a band of their own, so one pass serves all hits.
    origin = np.minimum.reduceat(found.start, first)
    band = hit << 40
    start = band + np.minimum(found.start - origin[hit], (1 << 39) - 1)
    order = start.argsort(kind="stable")
    start, size = start[order], (found.end - found.start)[order]
    term = np.where(found.traits & Trait.PLACELESS, -1, found.term)[order]
    earliest, covered = start.copy(), np.zeros(len(start), np.int64)
    complete = np.ones(len(start), np.bool_)
    for number in range(terms):
        is_term = term == number
        latest = np.maximum.accumulate(np.where(is_term, start, -1))
        seen = latest >= band
        complete &= seen | ~np.logical_or.reduceat(is_term, first)[hit]
        np.minimum(earliest, np.where(seen, latest, start), out=earliest)
        covered += np.maximum.reduceat(size * is_term, first)[hit]
    stretch = np.where(complete, np.maximum(start + size - earliest - covered, 0), 1 << 40)
    slack: Ints = np.minimum.reduceat(stretch, first)
    # The positions of different attribute values say nothing of where the attributes are.
    return np.where(in_values, np.minimum(slack, FAR_APART), slack)
