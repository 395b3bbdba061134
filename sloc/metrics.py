"""The paper's measures of a clustering, equations 3 to 11.

A clustering gives each concept its cluster's number, from 0, or -1 if it was discarded.
Densities are taken over all of the knowledge base's arcs: pruning is only virtual.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sloc.arrays import Bools, Floats, Ints, share


class Graph(NamedTuple):
    """Arcs in the order of their sources."""

    size: int
    sources: Ints
    targets: Ints
    weights: Floats

    def where(self, kept: Bools) -> Graph:
        return self.take(np.flatnonzero(kept))

    def take(self, arcs: Ints) -> Graph:
        return Graph(self.size, self.sources[arcs], self.targets[arcs], self.weights[arcs])


@dataclass(frozen=True)
class Measures:
    clusters: int
    largest: int
    coverage: float  # equation 3
    intra_by_spread: float  # equations 4 and 6
    intra_by_connection: float  # equations 5 and 6
    inter_by_spread: float  # equation 7
    inter_by_connection: float | None  # equation 8, which needs two clusters


def mean_and_deviation(weights: Floats) -> tuple[float, float]:
    """M and SD, the latter with the paper's divisor A - 1."""
    mean = weights.mean(dtype=np.float64) if len(weights) else 0.0
    return float(mean), float(weights.std(ddof=1, dtype=np.float64)) if len(weights) > 1 else 0.0


def cluster_sizes(clusters: Ints) -> Ints:
    return np.bincount(clusters[clusters >= 0])


def intracluster_densities(graph: Graph, clusters: Ints) -> tuple[Floats, Floats]:
    """For each cluster: M / (1 + SD), equation 4, and Σw / (N (N - 1)), equation 5."""
    sizes = cluster_sizes(clusters)
    owners = clusters[graph.sources]
    inside = np.flatnonzero((owners >= 0) & (owners == clusters[graph.targets]))
    owners, weights = owners[inside], graph.weights[inside].astype(np.float64)
    arcs = np.bincount(owners, minlength=len(sizes))
    sums = np.bincount(owners, weights, len(sizes))
    means = share(sums, arcs)
    variances = share(np.bincount(owners, (weights - means[owners]) ** 2, len(sizes)), arcs - 1)
    return means / (1 + np.sqrt(variances)), share(sums, sizes * (sizes - 1))


def measure(graph: Graph, clusters: Ints) -> Measures:
    sizes = cluster_sizes(clusters)
    count, covered = len(sizes), int(sizes.sum())
    by_spread, by_connection = intracluster_densities(graph, clusters)
    tails, heads = clusters[graph.sources], clusters[graph.targets]
    between = graph.weights[(tails != heads) & (tails >= 0) & (heads >= 0)]
    mean, deviation = mean_and_deviation(between)
    return Measures(
        clusters=count,
        largest=int(sizes.max(initial=0)),
        coverage=covered / max(graph.size, 1),
        intra_by_spread=float((sizes * by_spread).sum()) / max(covered, 1),
        intra_by_connection=float((sizes * by_connection).sum()) / max(covered, 1),
        inter_by_spread=mean / (1 + deviation),
        inter_by_connection=mean * len(between) / (count * (count - 1)) if count > 1 else None,
    )


def optimization(sweep: Sequence[Measures]) -> list[float | None]:
    """F = (ρ₀ + 1 - P₀) c at each threshold, equations 9 to 11, from equations 5 and 8.

    It is None below two clusters: there P is undefined, and one giant cluster would win.
    """
    defined = [step for step in sweep if step.inter_by_connection is not None]
    most_intra = max((step.intra_by_connection for step in defined), default=0) or 1
    most_inter = max((step.inter_by_connection or 0 for step in defined), default=0) or 1
    return [
        None
        if step.inter_by_connection is None
        else (step.intra_by_connection / most_intra + 1 - step.inter_by_connection / most_inter)
        * step.coverage
        for step in sweep
    ]
