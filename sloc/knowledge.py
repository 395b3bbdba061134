"""The knowledge base: concepts, and asymmetric arcs weighted as Chen and Lynch weigh them."""

from dataclasses import dataclass

import numpy as np

from sloc.arrays import Floats, Ints, share
from sloc.concepts import Concepts


@dataclass(frozen=True)
class KnowledgeBase:
    """The arcs from concept j are `first_arcs[j]:first_arcs[j + 1]`. Counts are kept to merge."""

    concepts: Concepts
    unit_count: int
    document_count: int
    first_arcs: Ints
    targets: Ints
    weights: Floats
    shared_units: Ints  # that hold both concepts
    shared_occurrences: Ints  # the lesser of the two concepts' counts, summed over those units

    def sources(self) -> Ints:
        return np.repeat(np.arange(len(self.concepts), dtype=np.int32), np.diff(self.first_arcs))


def specificity(concepts: Concepts, unit_count: int) -> Floats:
    """log(N / df) / log N: 1 for a concept of one unit, 0 for one that is in all."""
    return np.log(unit_count / concepts.units) / np.log(max(unit_count, 2))


def arc_weights(
    concepts: Concepts,
    unit_count: int,
    sources: Ints,
    targets: Ints,
    shared_units: Ints,
    shared_occurrences: Ints,
) -> Floats:
    """w(j→k) = Σ min(tf_j, tf_k) log(len_j N / df_jk) / Σ tf_j log(len_j N / df_j) × spec(k)."""
    scale = np.log(concepts.lengths * float(unit_count))
    alone = concepts.occurrences * (scale - np.log(concepts.units))
    together = shared_occurrences * (scale[sources] - np.log(shared_units))
    weights = share(together, alone.round(9)[sources]) * specificity(concepts, unit_count)[targets]
    return weights.astype(np.float32)
