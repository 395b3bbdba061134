"""The paper's equations on one small graph, against values worked out on paper.

A = {0, 1, 2}: a ring 0→1→2→0 of .9 .8 .7, and 1→0 of .6
B = {3, 4}:    3→4 of 1, 4→3 of .6
between them:  2→3 of .3, 4→0 of .1
5 is an outlier: 5→0 of .4
"""

from dataclasses import replace
from math import sqrt

import numpy as np
import pytest
from pytest import approx

from sloc.metrics import Graph, intracluster_densities, mean_and_deviation, measure, optimization
from sloc.regions import LARGEST, best_step, find_clusters, focus, sweep, threshold


def graph_of(size, arcs):
    sources, targets, weights = map(np.array, zip(*sorted(arcs), strict=True))
    return Graph(size, sources, targets, weights)


ARCS = [(0, 1, 0.9), (1, 2, 0.8), (2, 0, 0.7), (1, 0, 0.6), (3, 4, 1.0), (4, 3, 0.6)]
GRAPH = graph_of(6, [*ARCS, (2, 3, 0.3), (4, 0, 0.1), (5, 0, 0.4)])
CLUSTERS = np.array([0, 0, 0, 1, 1, -1])
SD = sqrt(0.68 / 8)  # the nine weights sum to 5.4, and their squared deviations to 0.68


def parts(clusters):
    return {frozenset(np.flatnonzero(clusters == k).tolist()) for k in set(clusters) - {-1}}


def test_mean_and_deviation():
    assert mean_and_deviation(GRAPH.weights) == approx((0.6, SD))


def test_a_leaf_counts_down_from_the_maximum():
    assert threshold(GRAPH.weights, 1.5, leaf=True) == approx(1 - 1.5 * SD)


def test_an_interior_node_counts_down_from_two_deviations_above_the_mean():
    assert threshold(GRAPH.weights, 1.5, leaf=False) == approx(0.6 + 0.5 * SD)


@pytest.mark.parametrize(
    ("cutoff", "smallest", "expected"),
    [
        (0.1, 2, [{0, 1, 2, 3, 4}]),
        (0.6, 2, [{0, 1, 2}, {3, 4}]),  # an arc of exactly τ stays
        (0.6, 3, [{0, 1, 2}]),
        (0.65, 2, [{0, 1, 2}]),  # 3→4 alone does not connect B strongly
        (0.75, 2, []),
    ],
)
def test_clusters_are_the_large_strong_components(cutoff, smallest, expected):
    assert parts(find_clusters(GRAPH, cutoff, smallest)) == set(map(frozenset, expected))


def test_intracluster_densities():
    by_spread, by_connection = intracluster_densities(GRAPH, CLUSTERS)
    assert by_spread == approx([0.75 / (1 + sqrt(0.05 / 3)), 0.8 / (1 + sqrt(0.08))])
    assert by_connection == approx([3.0 / 6, 1.6 / 2])


def test_coverage_sizes_and_the_reduced_densities():
    found = measure(GRAPH, CLUSTERS)
    assert (found.clusters, found.largest, found.coverage) == (2, 3, approx(5 / 6))
    assert found.intra_by_spread == approx((3 * 0.664246 + 2 * 0.623615) / 5, abs=1e-6)
    assert found.intra_by_connection == approx((3 * 0.5 + 2 * 0.8) / 5)


def test_intercluster_densities_leave_out_the_outlier():
    found = measure(GRAPH, CLUSTERS)
    assert found.inter_by_spread == approx(0.2 / (1 + sqrt(0.02)))
    assert found.inter_by_connection == approx(0.4 / 2)


def test_f_standardizes_both_densities():
    first = measure(GRAPH, CLUSTERS)  # ρ .62, P .2, c 5/6
    second = replace(first, intra_by_connection=0.31, inter_by_connection=0.05, coverage=0.9)
    assert optimization([first, second]) == approx([(1 + 1 - 1) * 5 / 6, (0.5 + 1 - 0.25) * 0.9])


def test_one_giant_cluster_never_wins():
    steps = sweep(GRAPH, [0.5, 1.5, 4], leaf=True)
    assert [step.measures.clusters for step in steps] == [0, 2, 1]
    assert [step.optimization for step in steps] == [None, approx(5 / 6), None]
    assert best_step(steps).alpha == 1.5


def test_a_large_region_splits_at_its_weak_arcs():
    groups = [range(start, start + 8) for start in range(0, 32, 8)]
    chance = np.random.default_rng(0)
    arcs = [(a, b, chance.uniform(0.6, 1)) for g in groups for a in g for b in g if a != b]
    arcs += [(start, (start + 8) % 32, 0.5) for start in range(0, 32, 8)]
    graph = graph_of(32, arcs)
    assert len(parts(find_clusters(graph, 0.4))) == 1
    assert parts(focus(graph, 0.4)) == set(map(frozenset, groups))


def test_equal_weights_still_fall_apart():
    regions = focus(graph_of(50, [(a, b, 1.0) for a in range(50) for b in range(50) if a != b]), 1)
    assert parts(regions)
    assert max(map(len, parts(regions))) <= LARGEST
