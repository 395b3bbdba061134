"""sLoc itself: prune at a threshold, find the strong components, discard the small ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from sloc.arrays import Bools, Floats, Ints, rank_within
from sloc.metrics import Graph, Measures, mean_and_deviation, measure, optimization

SMALLEST = 2
LARGEST = 20
_ROUNDS = 4
_RAISE = 0.2  # the share of an oversized region's arcs that each step prunes


@dataclass(frozen=True)
class Step:
    alpha: float
    threshold: float
    measures: Measures
    optimization: float | None


def threshold(weights: Floats, alpha: float, *, leaf: bool) -> float:
    """Max(W) - α SD at a leaf, equation 1; M + 2 SD - α SD above, equation 2."""
    mean, deviation = mean_and_deviation(weights)
    top = float(weights.max(initial=0)) if leaf else mean + 2 * deviation
    return top - alpha * deviation


def _renumber(labels: Ints, kept: Bools) -> Ints:
    return np.where(kept, kept.cumsum() - 1, -1).astype(np.int32)[labels]


def _components(graph: Graph) -> Ints:
    first_arcs = np.append(0, np.bincount(graph.sources, minlength=graph.size).cumsum())
    present = np.ones(len(graph.targets), np.float64)
    arcs = present, graph.targets, first_arcs.astype(np.int32)
    matrix = sparse.csr_array(arcs, (graph.size, graph.size), dtype=np.float64)
    return connected_components(matrix, connection="strong")[1]


def find_clusters(graph: Graph, cutoff: float, smallest: int = SMALLEST) -> Ints:
    """Each concept's cluster, or -1, once the arcs below the cutoff are pruned."""
    labels = _components(graph.where(graph.weights >= cutoff))
    return _renumber(labels, np.bincount(labels) >= smallest)


def sweep(graph: Graph, alphas: Sequence[float], *, leaf: bool) -> list[Step]:
    """The clustering's measures, and F, at each α."""
    cutoffs = [threshold(graph.weights, alpha, leaf=leaf) for alpha in alphas]
    measures = [measure(graph, find_clusters(graph, cutoff)) for cutoff in cutoffs]
    return list(map(Step, alphas, cutoffs, measures, optimization(measures), strict=True))


def best_step(steps: Sequence[Step]) -> Step:
    """The step where F peaks. If F is defined nowhere, the one that covers most."""
    return max(steps, key=lambda step: (step.optimization or 0, step.measures.coverage))


def focus(graph: Graph, cutoff: float) -> Ints:
    """Regions small enough to read: τ rises inside each larger one until it falls apart.

    Common concepts have weak arcs and are shed on the way, so what is left over is clustered
    again, on its own scale.
    """
    regions = np.full(graph.size, -1, np.int32)
    pruned = graph.where(graph.weights >= cutoff)
    for _ in range(_ROUNDS):
        for found in _split(pruned):
            inside = found >= 0
            regions[inside] = found[inside] + regions.max(initial=-1) + 1
        graph = pruned = graph.where((regions[graph.sources] < 0) & (regions[graph.targets] < 0))
    return regions


def _split(graph: Graph) -> Iterator[Ints]:
    """The components that are small enough, after each rise of τ."""
    while len(graph.sources):
        labels = _components(graph)
        sizes = np.bincount(labels)
        yield _renumber(labels, (sizes >= SMALLEST) & (sizes <= LARGEST))
        owners = labels[graph.sources]
        kept = np.flatnonzero((sizes[owners] > LARGEST) & (owners == labels[graph.targets]))
        owners = owners[kept]
        places = rank_within(owners, graph.weights[kept])
        graph = graph.take(kept[places + 1 <= np.bincount(owners)[owners] * (1 - _RAISE)])
