"""xmlsearch beside BaseX and tantivy, and through each of its own interfaces, in one run.

    python benchmarks/peers.py FOLDER [--copies 10] [--seed 1]

It needs `basex` and GNU `time` from the system, and `pip install tantivy`.
Run it on an idle machine.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import interfaces
from peer_basex import BaseX
from peer_tantivy import Tantivy
from timing import Run, megabytes, milliseconds, report, run
from workload import FORMS, Query, draw, xml_files

from xmlsearch.index import Snapshot
from xmlsearch.search import Request, Search


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=1, help="use the folder so many times over")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3, help="of each ingest; the median counts")
    options = parser.parse_args()
    queries = draw(options.folder, options.seed)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        source, data = scratch / "xml", scratch / "data"
        for copy in range(options.copies):
            shutil.copytree(options.folder, source / str(copy))
        size = sum(file.stat().st_size for file in xml_files(source)) / 1e6
        report("XML", f"{size:,.0f} MB in {len(xml_files(source)):,} files")
        basex = compare_ingests(source, scratch, options.runs)
        merged = run("xmlsearch", "compact", data=data)
        report(
            "Merging blocks, in the background", f"{merged.seconds:.1f} s, {merged.peak_mb:.0f} MB"
        )
        built = run("xmlsearch", "neighborhood", "all", data=data)
        report("Neighborhood, in the background", f"{built.seconds:.1f} s, {built.peak_mb:.0f} MB")
        snapshot = interfaces.open_data(data)
        report_disk(snapshot, scratch, size)
        basex_times = compare_queries(queries, snapshot, Tantivy(scratch / "tantivy"), basex)
        interfaces.measure(data, source, queries, basex_times)


def compare_ingests(source: Path, scratch: Path, runs: int) -> BaseX:
    taken: dict[str, list[Run]] = {"xmlsearch": [], "BaseX": [], "tantivy": []}
    peer = Path(__file__).with_name("peer_tantivy.py")
    for _ in range(runs):
        for name in "data", "basex", "tantivy":
            shutil.rmtree(scratch / name, ignore_errors=True)
        subprocess.run(["sync"], check=True)
        taken["xmlsearch"].append(run("xmlsearch", "ingest", "all", source, data=scratch / "data"))
        taken["tantivy"].append(run(sys.executable, peer, source, scratch / "tantivy"))
        basex = BaseX(scratch / "basex")
        taken["BaseX"].append(basex.build(source))
    seconds = {name: statistics.median(each.seconds for each in own) for name, own in taken.items()}
    for name, own in taken.items():
        ratio = (
            ""
            if name == "xmlsearch"
            else f"; xmlsearch is {seconds[name] / seconds['xmlsearch']:.2f}x"
        )
        peak = max(each.peak_mb for each in own)
        report(f"Ingest, {name}", f"{seconds[name]:.2f} s, {peak:.0f} MB a process{ratio}")
    return basex


def report_disk(snapshot: Snapshot, scratch: Path, xml: float) -> None:
    # Only live blocks: those that merging replaced stay on disk for a grace period.
    blocks = sum(part.ref.path.stat().st_size for part in snapshot.parts) / 1e6
    sizes = {
        "blocks and originals": blocks + megabytes(scratch / "data" / "originals"),
        "neighborhood": megabytes(scratch / "data" / "index" / "neighborhoods"),
        "BaseX": megabytes(scratch / "basex"),
        "tantivy": megabytes(scratch / "tantivy"),
    }
    report(
        "Disk, times the XML", ", ".join(f"{name} {size / xml:.2f}" for name, size in sizes.items())
    )


def engine_call(snapshot: Snapshot, query: Query) -> int:
    """Works out the total, the counts per path and the top ten, and gives the total."""
    search = Search(snapshot, Request(query.typed, query.tag))
    paths, counts = search.hits.path_counts()
    per_path = dict(zip(paths.tolist(), counts.tolist(), strict=True))
    search.page(0, 10)
    return sum(per_path.values())


def compare_queries(
    queries: Sequence[Query], snapshot: Snapshot, tantivy: Tantivy, basex: BaseX
) -> list[float]:
    basex_totals, basex_times = zip(*basex.answer(queries), strict=True)
    times = {
        "xmlsearch": milliseconds(lambda query: engine_call(snapshot, query), queries),
        "tantivy": milliseconds(tantivy.answer, queries),
        "BaseX": list(basex_times),
    }
    groups = {"all": list(range(len(queries)))}
    groups |= {"with a tag": [at for at, query in enumerate(queries) if query.tag]}
    groups |= {form: [at for at, q in enumerate(queries) if q.form == form] for form in FORMS}
    for label, chosen in groups.items():
        mean = {
            name: statistics.geometric_mean(own[at] for at in chosen) for name, own in times.items()
        }
        peers = (
            f"{mean[name] / mean['xmlsearch']:.2f}x {name} ({mean[name]:.2f} ms)"
            for name in list(mean)[1:]
        )
        report(f"Engine call, {label}", f"{mean['xmlsearch']:.2f} ms: " + ", ".join(peers))
    comparable = [at for at, query in enumerate(queries) if query.is_comparable]
    totals = {
        at: (engine_call(snapshot, queries[at]), tantivy.answer(queries[at]), basex_totals[at])
        for at in comparable
    }
    differing = {at: found for at, found in totals.items() if len(set(found)) > 1}
    report(
        "Totals, where the meanings agree", f"{len(totals) - len(differing)} of {len(totals)} equal"
    )
    for at, found in differing.items():
        report(
            f"  {queries[at].tag}: {queries[at].typed}",
            "ours {}, tantivy {}, BaseX {}".format(*found),
        )
    return times["BaseX"]


if __name__ == "__main__":
    main()
