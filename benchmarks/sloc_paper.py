"""Repeats the sLoc paper's experiment (figures 6 and 8) with every concept and every arc kept.

    python benchmarks/sloc_paper.py DOCUMENTS.xml

The file has one abstract in each child of its root; the paper used MED. Exits 1 unless F peaks
at an α from 1.25 to 2 and coverage at α = 0.6 is within 0.05 of 0.85, as the paper reports.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sloc.cooccurrence import UNBOUNDED, from_text
from sloc.extraction import extract
from sloc.regions import best_step, sweep
from xmlsearch.documents import ReadOptions, read_pieces
from xmlsearch.index import Block, build_block
from xmlsearch.neighborhoods.words import read_stream

ALPHAS = sorted([0.6, *(step / 4 for step in range(1, 13))])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("documents", type=Path)
    source, options = parser.parse_args().documents, ReadOptions()
    with TemporaryDirectory() as folder, source.open("rb") as file:
        path = Path(folder, "block")
        build_block(path, list(read_pieces(file, source.name, options, lambda _: None)), options)
        block = Block(path)
        stream = read_stream([(block.file.path, slot) for slot in range(len(block.slots))])
    base = from_text(extract(stream, keep_all=True), UNBOUNDED)
    graph = base.graph()
    print(f"{base.unit_count:,} units, {graph.size:,} concepts, {len(graph.weights):,} arcs")
    print("    α      τ  clusters  largest  coverage      F")
    steps = sweep(graph, ALPHAS, leaf=True)
    for step in steps:
        found, value = step.measures, step.optimization
        print(
            f"{step.alpha:5.2f} {step.threshold:6.3f} {found.clusters:9,} {found.largest:8,} "
            f"{found.coverage:9.3f} {'–' if value is None else f'{value:.3f}':>6}"
        )
    peak, coverage = best_step(steps).alpha, steps[ALPHAS.index(0.6)].measures.coverage
    print(f"F peaks at α = {peak}; coverage at α = 0.6 is {coverage:.3f}")
    return 0 if 1.25 <= peak <= 2 and abs(coverage - 0.85) <= 0.05 else 1


if __name__ == "__main__":
    sys.exit(main())
