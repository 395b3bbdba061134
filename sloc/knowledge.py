"""The knowledge base: concepts, and asymmetric arcs weighted as Chen and Lynch weigh them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from math import log

import numpy as np

from sloc.arrays import Floats, Ints, share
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
    # Arcs have few different counts, so each has only an index into the two arrays below.
    tallies: Ints
    shared_units: Ints  # that hold both concepts
    shared_occurrences: Ints  # the lesser of the two concepts' counts, summed over those units

    def sources(self) -> Ints:
        return np.repeat(np.arange(len(self.concepts), dtype=np.int32), np.diff(self.first_arcs))

    def shared(self, arcs: Ints | slice) -> tuple[Ints, Ints]:
        """The units and the occurrences that the two ends of each of these arcs share."""
        tallies = self.tallies[arcs]
        return self.shared_units.take(tallies), self.shared_occurrences.take(tallies)

    def arcs_from(self, rows: Sequence[int]) -> tuple[Ints, Ints, Floats]:
        """The source, the target and the weight of each arc from these concepts."""
        first = self.first_arcs.data
        each = [range(first[row], first[row + 1]) for row in rows]
        sources = np.array(rows, np.int64).repeat(list(map(len, each)))
        arcs = np.fromiter(chain.from_iterable(each), np.int64)
        targets = self.targets.take(arcs).astype(np.int64)
        shared = self.shared(arcs)
        return (
            sources,
            targets,
            arc_weights(self.concepts, self.unit_count, sources, targets, *shared),
        )

    def graph(self) -> Graph:
        sources, targets = self.sources(), self.targets.astype(np.int32)
        shared = self.shared(slice(None))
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
    scale = concepts.lengths.take(sources) * float(unit_count)
    together = shared_occurrences * np.log(scale / shared_units)
    alone = concepts.occurrences.take(sources) * np.log(scale / concepts.units.take(sources))
    rarity = np.log(unit_count / concepts.units.take(targets))
    return share(together * rarity, alone * log(max(unit_count, 2))).astype(np.float32)
