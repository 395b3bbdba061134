"""Chooses the concepts to offer for a search: to narrow it, to widen it, or to finish typing it."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from sloc.arrays import Floats, Ints, run_starts
from sloc.neighborhood import Neighborhood

_CANDIDATES = 48
_BITS = 20  # enough for a row, a region, or an index of the evidence
_MASK = (1 << _BITS) - 1
_LONGEST_LOOKED_UP = 6  # words or characters


@dataclass(frozen=True)
class Asked:
    """The query's words as stems, in order. There is a reading for each language."""

    readings: Collection[Sequence[str]]

    def parts(self) -> frozenset[str]:
        return frozenset(stem for stems in self.readings for stem in stems)

    def concepts(self, neighborhood: Neighborhood) -> list[int]:
        runs = {
            " ".join(stems[start:end])
            for stems in self.readings
            for start in range(len(stems))
            for end in range(start + 1, min(start + _LONGEST_LOOKED_UP, len(stems)) + 1)
        }
        return sorted(neighborhood.knowledge.concepts.find(runs))


class Evidence(NamedTuple):
    """Some of a search's hits, and the concepts that occur in them."""

    # Per hit. Scores are None when every hit matches the whole query, and so all count alike.
    shares: Floats  # of the search's total: it may stand for other hits too
    scores: Floats | None
    # Per concept in a hit. A pair may come more than once.
    hits: Ints
    rows: Ints  # -1 for a concept that the neighborhood lacks
    counts: Floats


def narrowing(
    neighborhood: Neighborhood,
    asked: Asked,
    evidence: Evidence,
    keeping: tuple[float, float] = (0, inf),
    *,
    use_regions: bool = True,
) -> Iterator[int]:
    """Concepts of the hits, best first. Each next one favors the hits that the others miss.

    The hits that have one must add up to a share between those of `keeping`.
    """
    concepts, size = neighborhood.knowledge.concepts, len(evidence.shares)
    offered = evidence.rows >= 0
    if use_regions and len(concepts):  # a root may have kept none of its leaves' concepts
        offered &= neighborhood.homes.take(evidence.rows) >= 0
    if not len(kept := offered.nonzero()[0]):
        return
    # A cell is a concept in a hit, and a column all the cells of one concept.
    in_cells, hits, counts = _add_up(
        evidence.rows.take(kept), evidence.hits.take(kept), evidence.counts.take(kept)
    )
    is_first = run_starts(in_cells)
    rows, columns = in_cells.compress(is_first), np.add.accumulate(is_first, dtype=np.int64) - 1

    lengths = np.bincount(hits, counts, size)
    occurrences = float(np.add.reduce(lengths))
    damping = 0.3 + lengths * (0.9 * size / occurrences)
    presence = counts * 2.2 / (counts + damping.take(hits))  # as in BM25
    rarity, worth = neighborhood.rarity.take(rows), concepts.readability.take(rows).astype(float)
    scores = None if evidence.scores is None else _scaled(evidence.scores)
    if use_regions:
        homes = neighborhood.homes.take(rows).astype(np.int64)
        # A region of everyday words would otherwise be strong in any hits at all.
        telling = presence * (rarity * neighborhood.specificity.take(homes)).take(columns)
        belief, strength = _weigh_hits(size, scores, hits, homes.take(columns), telling)
        worth *= (1 + 2 * strength).take(homes)
    else:
        belief = np.ones(size) if scores is None else _softened(scores, 4)
    if sources := asked.concepts(neighborhood):
        worth *= 1 + 0.5 * _scaled(_weight_to(rows, *_arcs_from(neighborhood, sources)))

    # A concept that rests on one hit says little about the search.
    weighted = belief.take(hits) * presence
    found = np.bincount(columns, weighted)
    spread = 1 - 0.95 * np.bincount(columns, weighted * weighted) / (found * found)
    held = np.bincount(columns, evidence.shares.take(hits))
    worth *= (held >= keeping[0]) & (held <= keeping[1])
    if scores is not None:
        worth *= rarity**1.6 * spread**0.3
    else:
        # What a reader wants is typical of these hits, and divides them.
        expected = concepts.occurrences.take(rows) * (occurrences / neighborhood.occurrence_count)
        lift = np.bincount(columns, counts) / (expected + 0.5)
        worth *= rarity * np.log(np.maximum(lift, 1.05)) * spread * (1.05 - held * held)

    best = _best(found * worth)
    place = np.empty(len(rows), np.int64)
    place.fill(len(best))
    place[best] = np.arange(len(best))
    table = np.zeros((len(best) + 1, size))
    table.put(place.take(columns) * size + hits, presence)
    distinct, candidates = Distinct(asked), rows.take(best).tolist()
    table, covered = table[:-1], 0.7 if scores is not None else 0.5
    left = worth.take(best)
    merit = table.dot(belief) * left
    while merit[chosen := merit.argmax()] > 0:
        left[chosen] = merit[chosen] = 0
        if distinct.admits(concepts.stems[candidates[chosen]]):
            yield candidates[chosen]
            belief[table[chosen].nonzero()] *= covered
            merit = table.dot(belief) * left


def _add_up(major: Ints, minor: Ints, values: Floats) -> tuple[Ints, Ints, Floats]:
    """The distinct pairs in order, and the sum of each one's values."""
    # Sorting with the index in the last bits is several times quicker than `argsort`.
    keys = (major << _BITS | minor) << _BITS | np.arange(len(major))
    keys.sort()
    pairs = keys >> _BITS
    starts = run_starts(pairs).nonzero()[0]
    sums = np.add.reduceat(values.take(keys & _MASK), starts)
    pairs = pairs.take(starts)
    return pairs >> _BITS, pairs & _MASK, sums


def _weigh_hits(
    size: int, scores: Floats | None, hits: Ints, regions: Ints, weights: Floats
) -> tuple[Floats, Floats]:
    """How much to believe each hit, and how strong each region is among them.

    This is the paper's contextual transitivity at work: a hit gains by sharing regions with the
    best hits, though it may share no concept with them.
    """
    if scores is None:
        return np.ones(size), _scaled(np.bincount(regions, _normalized(hits, weights)))
    hits, regions, weights = _add_up(hits, regions, weights)
    profile = _normalized(hits, weights)
    own = _softened(scores, 8).take(hits) * profile
    others = np.bincount(regions, own).take(regions) - own
    scores = scores + 0.8 * _scaled(np.bincount(hits, others * profile, size))
    belief = _softened(_scaled(scores), 4)
    return belief, _scaled(np.bincount(regions, belief.take(hits) * profile))


def _normalized(hits: Ints, weights: Floats) -> Floats:
    return weights / np.sqrt(np.bincount(hits, weights * weights)).take(hits)


def _best(merit: Floats) -> Ints:
    """The candidates, best first."""
    # A float that is not negative sorts as its bits do. The last of them make room for the index.
    keys = merit.view(np.int64) & ~_MASK | np.arange(len(merit))
    keys.sort()
    return keys[: -_CANDIDATES - 1 : -1] & _MASK


def _scaled(values: Floats) -> Floats:
    return values / max(values[values.argmax()], 1e-12)  # `max` takes thrice as long on so few


def _softened(scaled: Floats, sharpness: float) -> Floats:
    return np.exp(sharpness * (scaled - 1))


def _arcs_from(neighborhood: Neighborhood, sources: list[int]) -> tuple[Ints, Floats]:
    """Their targets and weights. Rare sources count more."""
    tails, targets, weights = neighborhood.knowledge.arcs_from(sources)
    return targets, weights * neighborhood.rarity.take(tails)


def _weight_to(rows: Ints, targets: Ints, weights: Floats) -> Floats:
    """For each of the ascending rows, that of the arcs which lead to it."""
    at = rows.searchsorted(targets)
    return np.bincount(at, weights * (rows.take(at, mode="clip") == targets), len(rows) + 1)[:-1]


def widening(neighborhood: Neighborhood, asked: Asked, sources: list[int]) -> Iterator[int]:
    """The concepts that `sources`, the query's own, lead to or share a region with. Best first."""
    if not sources:
        return
    concepts, homes = neighborhood.knowledge.concepts, neighborhood.homes
    regions = set(homes.take(sources).tolist()) - {-1}
    targets, weights = _arcs_from(neighborhood, sources)
    rows = np.sort(np.concatenate([targets, *map(neighborhood.region, regions)]))
    rows = rows[run_starts(rows) & (homes.take(rows) >= 0)]
    if not len(rows):
        return
    is_mate = np.array([home in regions for home in homes.take(rows).tolist()])
    merit = _scaled(_weight_to(rows, targets, weights)) + 0.5 * is_mate
    # A rare concept adds few hits, and a very common one buries those that were sought.
    merit *= np.log1p(concepts.units.take(rows)) * neighborhood.rarity.take(rows)
    merit *= concepts.readability.take(rows)
    distinct = Distinct(asked)
    for row in rows.take(_best(merit)).tolist():
        if distinct.admits(concepts.stems[row]):
            yield row


def completing(neighborhood: Neighborhood, folded_prefix: str, most: int) -> Ints:
    """The commonest concepts that begin so."""
    concepts, order = neighborhood.knowledge.concepts, neighborhood.alphabetical
    low, high = (
        bisect_left(order.data, bound, key=concepts.folded)
        for bound in (folded_prefix, folded_prefix + "\U0010ffff")
    )
    rows = order[low:high]
    return rows[np.argsort(-concepts.units[rows], kind="stable")[:most]]


class Distinct:
    """Lets through concepts that add something to the query and to those before them."""

    def __init__(self, asked: Asked) -> None:
        self._asked = asked.parts()
        self._said: set[str] = set()

    def admits(self, stems: str) -> bool:
        # Snowball leaves "pregnant" and "pregnancy" apart, but they start alike.
        new = {part[:6] for part in set(stems.split()) - self._asked}
        if not new or new & self._said:
            return False
        self._said |= new
        return True
