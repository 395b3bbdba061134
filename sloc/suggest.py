"""Chooses the concepts to offer for a search: to narrow it, to widen it, or to finish typing it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sloc.arrays import Floats, Ints, look_up, run_starts, spans
from sloc.concepts import concept_keys
from sloc.neighborhood import Neighborhood

_CANDIDATES = 48
_LONGEST_LOOKED_UP = 6  # words or characters


@dataclass(frozen=True)
class Asked:
    """The query's words as stems, in order. There is a reading for each language."""

    readings: Sequence[Sequence[str]]

    def parts(self) -> frozenset[str]:
        return frozenset(stem for stems in self.readings for stem in stems)

    def concepts(self, neighborhood: Neighborhood) -> Ints:
        runs = {
            " ".join(stems[start : start + length])
            for stems in self.readings
            for length in range(1, _LONGEST_LOOKED_UP + 1)
            for start in range(len(stems))
        }
        rows = look_up(neighborhood.knowledge.concepts.keys, concept_keys(sorted(runs)))
        return rows[rows >= 0]


@dataclass(frozen=True)
class Evidence:
    """Some of a search's hits, and the concepts that occur in them."""

    # Per hit. Scores are None when every hit matches the whole query, and so all count alike.
    size: int
    scores: Floats | None
    # Per occurrence.
    hits: Ints
    rows: Ints


def narrowing(
    neighborhood: Neighborhood, asked: Asked, evidence: Evidence, *, use_regions: bool = True
) -> Iterator[int]:
    """Concepts of the hits, best first. Each next one favors the hits that the others miss."""
    knowledge, concepts = neighborhood.knowledge, neighborhood.knowledge.concepts
    offered = neighborhood.homes[evidence.rows] >= 0 if use_regions else slice(None)
    cells = np.sort(evidence.rows[offered].astype(np.int64) << 32 | evidence.hits[offered])
    if not len(cells):
        return
    starts = np.flatnonzero(run_starts(cells))
    counts, cells = np.diff(starts, append=len(cells)), cells[starts]
    hits, is_first = cells & 0xFFFFFFFF, run_starts(cells >> 32)
    rows, columns = cells[is_first] >> 32, is_first.cumsum() - 1

    lengths = np.bincount(hits, counts, evidence.size)
    presence = counts * 2.2 / (counts + (0.3 + 0.9 * lengths / lengths.mean())[hits])  # as in BM25
    rarity = np.log((knowledge.unit_count + 1) / concepts.units[rows])
    # A region of everyday words would otherwise be strong in any hits at all.
    telling = (
        rarity / np.maximum(neighborhood.region_occurrences[neighborhood.homes[rows]], 1) ** 0.25
    )
    homes = neighborhood.homes[rows] if use_regions else None
    belief, backing = _weigh_hits(evidence, hits, presence * telling[columns], homes, columns)

    # A concept that rests on one hit says little about the search.
    weighted = belief[hits] * presence
    found = np.bincount(columns, weighted)
    spread = 1 - 0.95 * np.bincount(columns, weighted**2) / found**2
    worth = (
        (1 + 2 * backing)
        * (1 + 0.5 * _scaled(_arcs_from(neighborhood, asked.concepts(neighborhood), rows)))
        * concepts.readability(rows)
    )
    if evidence.scores is not None:
        worth *= rarity**1.6 * spread**0.3
    else:
        # What a reader wants is typical of these hits, and divides them.
        expected = concepts.occurrences[rows] * (counts.sum() / neighborhood.occurrence_count)
        lift = np.bincount(columns, counts) / (expected + 0.5)
        held = np.bincount(columns) / evidence.size
        worth *= rarity * np.log(np.maximum(lift, 1.05)) * spread * (1.05 - held**2)
    best = np.argsort(-found * worth, kind="stable")[:_CANDIDATES]
    place = np.full(len(rows), -1)
    place[best] = np.arange(len(best))
    kept = np.flatnonzero(place[columns] >= 0)
    table = np.zeros((len(best), evidence.size))
    table[place[columns[kept]], hits[kept]] = presence[kept]

    worth, distinct = worth[best], Distinct(asked)
    covered = 0.7 if evidence.scores is not None else 0.5
    merit = (table * belief).sum(1) * worth
    while merit[chosen := merit.argmax()] > 0:
        worth[chosen] = merit[chosen] = 0
        if distinct.admits(concepts.stems[rows[best[chosen]]]):
            yield int(rows[best[chosen]])
            belief = np.where(table[chosen] > 0, belief * covered, belief)
            merit = (table * belief).sum(1) * worth


def _weigh_hits(
    evidence: Evidence, hits: Ints, weights: Floats, homes: Ints | None, columns: Ints
) -> tuple[Floats, Floats | float]:
    """How much to believe each hit, and how strong each concept's region is among them.

    This is the paper's contextual transitivity at work: a hit gains by sharing regions with the
    best hits, though it may share no concept with them.
    """
    scores: Floats = np.ones(evidence.size) if evidence.scores is None else _scaled(evidence.scores)
    if homes is None:
        return _softened(scores, 4), 0.0
    profile: Floats
    cells, at = np.unique(homes[columns].astype(np.int64) << 32 | hits, return_inverse=True)
    regions, holders, profile = cells >> 32, cells & 0xFFFFFFFF, np.bincount(at, weights)
    profile = profile / np.sqrt(np.bincount(holders, profile**2))[holders]
    if evidence.scores is not None:
        own = _softened(scores, 8)[holders] * profile
        others = np.bincount(regions, own)[regions] - own
        scores = scores + 0.8 * _scaled(np.bincount(holders, others * profile, evidence.size))
    belief = _softened(scores, 4)
    return belief, _scaled(np.bincount(regions, belief[holders] * profile))[homes]


def _scaled(values: Floats) -> Floats:
    return values / max(values.max(initial=0), 1e-12)


def _softened(scores: Floats, sharpness: float) -> Floats:
    return np.exp(sharpness * (_scaled(scores) - 1))


def _arcs_from(neighborhood: Neighborhood, sources: Ints, rows: Ints) -> Floats:
    """For each of the ascending rows, the weight that leads to it. Rare sources count more."""
    knowledge = neighborhood.knowledge
    source, targets, weights = knowledge.arcs_from(sources)
    rarity = np.log((knowledge.unit_count + 1) / knowledge.concepts.units[sources])
    at = look_up(rows, targets)
    return np.bincount(at + 1, weights * rarity[source], len(rows) + 1)[1:]


def widening(neighborhood: Neighborhood, asked: Asked, sources: Ints) -> Iterator[int]:
    """The concepts that `sources`, the query's own, lead to or share a region with. Best first."""
    knowledge, homes = neighborhood.knowledge, neighborhood.homes
    regions = np.unique(homes[sources][homes[sources] >= 0])
    mates, _ = spans(neighborhood.first_members[regions], neighborhood.first_members[regions + 1])
    rows = np.union1d(neighborhood.members[mates], knowledge.arcs_from(sources)[1])
    rows = rows[homes[rows] >= 0]
    merit = _scaled(_arcs_from(neighborhood, sources, rows)) + 0.5 * np.isin(homes[rows], regions)
    concepts = knowledge.concepts
    merit *= np.log1p(concepts.units[rows]) * concepts.readability(rows)
    distinct = Distinct(asked)
    for row in rows[np.argsort(-merit, kind="stable")[:_CANDIDATES]].tolist():
        if distinct.admits(concepts.stems[row]):
            yield row


def completing(neighborhood: Neighborhood, folded_prefix: str, most: int) -> Ints:
    """The commonest concepts that begin so."""
    concepts, order = neighborhood.knowledge.concepts, neighborhood.alphabetical
    low, high = (
        bisect_left(order.data, bound, key=concepts.folded.__getitem__)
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
