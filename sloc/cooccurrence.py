"""Makes knowledge bases: a leaf's from its text, an interior node's from its children's counts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np
from scipy import sparse

from sloc.arrays import Ints, look_up, narrow, rank_within, spans
from sloc.concepts import Concepts
from sloc.extraction import Extraction
from sloc.knowledge import KnowledgeBase, arc_weights

_PRODUCTS_AT_ONCE = 3_000_000
_UNIT = 1 << 32

type Pairs = tuple[Ints, Ints, Ints, Ints]  # sources, targets, shared units, shared occurrences


@dataclass(frozen=True)
class Bounds:
    """What keeps a knowledge base, and so the cost of merging it, small."""

    concepts: int = 40_000
    arcs_per_concept: int = 16
    arcs_per_unit: float = inf  # that holds the concept
    # Below this many units, a concept or a pair seen once is all the evidence that there is.
    few_units: int = 40
    fewest_units: int = 2  # that hold a concept, once there are more


UNBOUNDED = Bounds(concepts=1 << 31, arcs_per_concept=1 << 31, few_units=1 << 31)


def _select(concepts: Concepts, unit_count: int, bounds: Bounds) -> Ints:
    kept = np.ones(len(concepts), np.bool_)
    if unit_count >= bounds.few_units:
        kept = concepts.units >= bounds.fewest_units
    rows = np.flatnonzero(kept)
    if len(rows) > bounds.concepts:
        rows = np.sort(rows[np.argsort(-concepts.units[rows], kind="stable")[: bounds.concepts]])
    return rows


def from_text(found: Extraction, bounds: Bounds) -> KnowledgeBase:
    """Counts each pair of concepts over the units, with one sparse product."""
    unit_count = len(np.unique(found.units))
    rows = _select(found.concepts, unit_count, bounds)
    concepts = found.concepts.take(rows)
    columns = look_up(rows, np.arange(len(found.concepts)))[found.rows]
    cells = found.units[columns >= 0].astype(np.int64) * _UNIT + columns[columns >= 0]
    cells, counts = np.unique(cells, return_counts=True)

    # A unit has a row for each level t, with the concepts that it holds more than t times. Two
    # concepts then share min(tf_j, tf_k) rows. The first level also counts the unit itself.
    levels, cell = spans(np.zeros(len(cells), np.int64), counts)
    distinct, level_rows = np.unique(cells[cell] // _UNIT * _UNIT + levels, return_inverse=True)
    at, shape = (level_rows, cells[cell] % _UNIT), (len(distinct), len(concepts))
    held = sparse.csr_array((1 + _UNIT * (levels == 0), at), shape)
    holders = sparse.csr_array((np.ones(len(levels), np.int64), at[::-1]), shape[::-1])

    fewest = 2 if unit_count >= bounds.few_units else 1
    work = (holders @ np.diff(held.indptr)).cumsum() // _PRODUCTS_AT_ONCE
    edges = [0, *(np.flatnonzero(np.diff(work)) + 1).tolist(), len(concepts)]

    def count_pairs(low: int, high: int) -> Pairs:
        product = holders[low:high] @ held
        kept = np.flatnonzero(product.data >= fewest * _UNIT)
        sources = np.repeat(np.arange(low, high), np.diff(kept.searchsorted(product.indptr)))
        units, occurrences = np.divmod(product.data[kept], _UNIT)
        return sources, product.indices[kept], units, occurrences

    pairs = map(count_pairs, edges[:-1], edges[1:], strict=True)
    return _assemble(concepts, unit_count, found.document_count, pairs, bounds)


def merge(children: Sequence[KnowledgeBase], bounds: Bounds) -> KnowledgeBase:
    """Adds up the children's counts and weighs the arcs afresh."""
    unit_count = sum(child.unit_count for child in children)
    document_count = sum(child.document_count for child in children)
    concepts = Concepts.merged([child.concepts for child in children])
    concepts = concepts.take(_select(concepts, unit_count, bounds))
    size = len(concepts)
    total = sparse.csr_array((size, size), dtype=np.int64)
    for child in children:
        rows = look_up(concepts.keys, child.concepts.keys)
        sources, targets = rows[child.sources()], rows[child.targets]
        kept = (sources >= 0) & (targets >= 0)
        units, occurrences = child.shared(np.flatnonzero(kept))
        counts = units.astype(np.int64) * _UNIT + occurrences
        total = total + sparse.csr_array((counts, (sources[kept], targets[kept])), (size, size))
    arcs = total.tocoo()
    pairs = (arcs.row, arcs.col, *np.divmod(arcs.data, _UNIT))
    return _assemble(concepts, unit_count, document_count, [pairs], bounds)


def _assemble(
    concepts: Concepts, unit_count: int, document_count: int, runs: Iterable[Pairs], bounds: Bounds
) -> KnowledgeBase:
    """Keeps each concept's strongest arcs. The runs come in the order of their sources."""
    most = np.minimum(concepts.units * bounds.arcs_per_unit, bounds.arcs_per_concept)
    parts = []
    for pairs in runs:
        weights = arc_weights(concepts, unit_count, *pairs)
        kept = np.flatnonzero((pairs[0] != pairs[1]) & (weights > 0))
        if (most < len(concepts)).any():
            kept = kept[rank_within(pairs[0][kept], weights[kept]) < most[pairs[0][kept]]]
        parts.append([column[kept].astype(np.int32) for column in pairs])
    sources, targets, units, occurrences = map(np.concatenate, zip(*parts, strict=True))
    first_arcs = sources.searchsorted(np.arange(len(concepts) + 1)).astype(np.int32)
    counts, tallies = np.unique(units.astype(np.int64) * _UNIT + occurrences, return_inverse=True)
    return KnowledgeBase(
        concepts,
        unit_count,
        document_count,
        first_arcs,
        narrow(targets),
        narrow(tallies),
        *map(narrow, np.divmod(counts, _UNIT)),
    )
