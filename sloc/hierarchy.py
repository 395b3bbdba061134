"""Builds the nodes: leaves from text, and the nodes above from their children's counts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from sloc import cooccurrence
from sloc.arrays import Bools, Ints, look_up, narrow, signed, winners
from sloc.cooccurrence import Bounds
from sloc.extraction import extract
from sloc.knowledge import KnowledgeBase
from sloc.metrics import Graph, cluster_sizes, mean_and_deviation, measure
from sloc.neighborhood import Neighborhood
from sloc.occurrences import MOST_CONCEPTS, Occurrences
from sloc.regions import best_step, focus, sweep
from sloc.stream import Stream

BOUNDS = Bounds()
LEAF_BOUNDS = Bounds(concepts=MOST_CONCEPTS)
# Leaves are most of what is stored, and what is rare in a large one seldom reaches the root.
LARGE_LEAF_BOUNDS = Bounds(
    concepts=MOST_CONCEPTS, arcs_per_concept=8, arcs_per_unit=0.75, fewest_units=3
)
# Every change to any collection rebuilds the site's node, which only has to give an overview.
SITE_BOUNDS = Bounds(concepts=15_000)
# Dropping rare concepts takes away most arcs near Max(W), so a leaf needs more than the paper's 2.
LEAF_ALPHAS = [step / 2 for step in range(2, 15)]
INTERIOR_ALPHAS = [step / 4 for step in range(4, 13)]

_MOST_LANGUAGES = 4
_MANY_UNITS = 400
_MANY_WORDS = 300_000
_MANY_HOLDERS = 50_000
_HISTOGRAM_BINS = 40


def build_leaf(stream: Stream) -> Neighborhood:
    found = extract(stream)
    is_large = len(stream.words) >= _MANY_WORDS or stream.record_starts[-1] >= _MANY_HOLDERS
    knowledge = cooccurrence.from_text(found, LARGE_LEAF_BOUNDS if is_large else LEAF_BOUNDS)
    rows = look_up(knowledge.concepts.keys, found.concepts.keys)[found.rows]
    kept = rows >= 0
    occurrences = Occurrences.of(found.holders[kept], rows[kept], stream.record_starts)
    return _cluster(knowledge, found.languages, occurrences, leaf=True)


def build_interior(children: Sequence[Neighborhood], bounds: Bounds = BOUNDS) -> Neighborhood:
    knowledge = cooccurrence.merge([child.knowledge for child in children], bounds)
    spoken = Counter[str]()
    for child in children:
        spoken.update(dict.fromkeys(child.languages, child.knowledge.unit_count))
    nowhere = Occurrences.of(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(1, np.int32))
    return _cluster(knowledge, [code for code, _ in spoken.most_common()], nowhere, leaf=False)


def _eligible(knowledge: KnowledgeBase) -> Bools:
    """The concepts fit for a region: neither rare, nor everywhere, nor a fixture of every file."""
    concepts, units, documents = knowledge.concepts, knowledge.unit_count, knowledge.document_count
    fixture = (concepts.documents >= max(5, 0.9 * documents)) & (
        concepts.occurrences / 2 <= concepts.documents
    )
    if units < BOUNDS.few_units:
        return ~fixture
    fewest = 3 if units >= _MANY_UNITS else 2
    return ~fixture & (concepts.units >= fewest) & (concepts.units <= units / 2)


def _is_established(knowledge: KnowledgeBase) -> Bools:
    """The concepts that shape the regions. The others join a region afterwards.

    In much text, concepts seen a few times form tight cliques by accident. And a common word that
    never ends a clause is grammar that no list knew, such as "hath".
    """
    concepts, units = knowledge.concepts, knowledge.unit_count
    is_grammar = (concepts.units >= max(_MANY_UNITS / 4, units / 50)) & (
        concepts.closing < 0.03 * concepts.occurrences
    )
    return (concepts.units >= int(units**0.5 / 10)) & ~is_grammar


def _cluster(
    knowledge: KnowledgeBase, languages: list[str], occurrences: Occurrences, *, leaf: bool
) -> Neighborhood:
    concepts, eligible = knowledge.concepts, _eligible(knowledge)
    clustered = eligible & _is_established(knowledge)
    rows, local = np.flatnonzero(clustered), clustered.cumsum(dtype=np.int32) - 1
    whole = knowledge.graph()
    whole = whole.where(eligible[whole.sources] & eligible[whole.targets])
    graph = whole.where(clustered[whole.sources] & clustered[whole.targets])
    graph = Graph(len(rows), local[graph.sources], local[graph.targets], graph.weights)

    steps = sweep(graph, LEAF_ALPHAS if leaf else INTERIOR_ALPHAS, leaf=leaf)
    chosen = best_step(steps)
    regions = focus(graph, chosen.threshold)
    inside = np.flatnonzero(regions >= 0)
    mass = np.bincount(regions[inside], concepts.units[rows[inside]])
    regions[inside] = np.argsort(np.lexsort((-mass, -cluster_sizes(regions))))[regions[inside]]
    # The concept that a region's arcs lead to most stands for it best.
    own = graph.where(regions[graph.sources] == regions[graph.targets])
    centrality = np.bincount(own.targets, own.weights, graph.size) * concepts.readability[rows]
    centrality *= np.log1p(concepts.units[rows])
    members = rows[inside[np.lexsort((-centrality[inside], regions[inside]))]]
    homes: Ints = np.full(len(concepts), -1, np.int32)
    homes[rows] = regions
    homes = _attach(whole, homes)

    mean, deviation = mean_and_deviation(graph.weights)
    counts, edges = np.histogram(graph.weights, _HISTOGRAM_BINS, (0, graph.weights.max(initial=1)))
    report = {
        "equation": 1 if leaf else 2,
        "units": knowledge.unit_count,
        "concepts": graph.size,
        "arcs": len(graph.weights),
        "mean": mean,
        "deviation": deviation,
        "histogram": {"counts": counts.tolist(), "edges": edges.tolist()},
        "sweep": [asdict(step) for step in steps],
        "chosen": asdict(chosen),
        "regions": asdict(measure(graph, regions)),
        "sizes": np.bincount(cluster_sizes(regions)).tolist(),
    }
    alphabetical = sorted(np.flatnonzero(homes >= 0).tolist(), key=concepts.folded)
    return Neighborhood(
        knowledge=knowledge,
        languages=languages[:_MOST_LANGUAGES],
        first_members=np.append(0, cluster_sizes(regions).cumsum()).astype(np.int32),
        members=members.astype(np.int32),
        homes=signed(homes),
        alphabetical=narrow(np.array(alphabetical, np.int64)),
        occurrences=occurrences,
        report=report,
    )


def _attach(graph: Graph, regions: Ints) -> Ints:
    """Gives each outlier the region with which it shares the most weight, in either direction."""
    tails, heads = regions[graph.sources], regions[graph.targets]
    crossing = np.flatnonzero((tails < 0) != (heads < 0))
    outliers = np.where(tails[crossing] < 0, graph.sources[crossing], graph.targets[crossing])
    tied = np.maximum(tails[crossing], heads[crossing])
    best = winners(outliers, outliers.astype(np.int64) << 32 | tied, graph.weights[crossing])
    homes = regions.copy()
    homes[outliers[best]] = tied[best]
    return homes
