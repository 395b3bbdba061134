"""The knowledge base: concepts, and asymmetric arcs weighted as Chen and Lynch weigh them."""

from dataclasses import dataclass

import numpy as np

from sloc.arrays import Floats, Ints, share, spans
from sloc.concepts import Concepts
from sloc.metrics import Graph


@dataclass(frozen=True)
class KnowledgeBase:
    """The arcs from concept j are `first_arcs[j]:first_arcs[j + 1]`. Only counts are kept."""

    concepts: Concepts
    unit_count: int
    document_count: int
    first_arcs: Ints
    targets: Ints
    shared_units: Ints  # that hold both concepts
    shared_occurrences: Ints  # the lesser of the two concepts' counts, summed over those units

    def sources(self) -> Ints:
        return np.repeat(np.arange(len(self.concepts), dtype=np.int32), np.diff(self.first_arcs))

    def arcs_from(self, rows: Ints) -> tuple[Ints, Ints, Floats]:
        """For each arc from these concepts: which of them it leaves, its target and its weight."""
        arcs, which = spans(self.first_arcs[rows], self.first_arcs[rows + 1])
        shared = self.shared_units[arcs], self.shared_occurrences[arcs]
        targets = self.targets[arcs].astype(np.int32)
        return (
            which,
            targets,
            arc_weights(self.concepts, self.unit_count, rows[which], targets, *shared),
        )

    def graph(self) -> Graph:
        sources, targets = self.sources(), self.targets.astype(np.int32)
        shared = self.shared_units, self.shared_occurrences
        weights = arc_weights(self.concepts, self.unit_count, sources, targets, *shared)
        return Graph(len(self.concepts), sources, targets, weights)


def arc_weights(
    concepts: Concepts,
    unit_count: int,
    sources: Ints,
    targets: Ints,
    shared_units: Ints,
    shared_occurrences: Ints,
) -> Floats:
    """w(j→k) = Σ min(tf_j, tf_k) log(len_j N / df_jk) / Σ tf_j log(len_j N / df_j) × rarity.

    The rarity of k is log(N / df_k) / log N: 1 for a concept of one unit, 0 for one that is in all.
    """
    scale = concepts.lengths[sources] * np.float32(unit_count)
    together = shared_occurrences * np.log(scale / shared_units.astype(np.float32))
    alone = concepts.occurrences[sources] * np.log(
        scale / concepts.units[sources].astype(np.float32)
    )
    rarity = np.log(unit_count / concepts.units[targets].astype(np.float32))
    return (share(together, alone) * rarity / np.log(max(unit_count, 2))).astype(np.float32)
