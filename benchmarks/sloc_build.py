"""What the neighborhood costs: a full build, one more file, and the suggestions of a search.

    python benchmarks/sloc_build.py SOURCE [SOURCE ...] [--copies N] [--together]

Each folder or archive becomes a collection, or with --together a part of one. --copies ingests
each that many times, to show how the cost grows.
"""

import argparse
import random
import time
from pathlib import Path
from statistics import median

from sloc_site import run, scratch_site

SEARCHES_A_COLLECTION = 30
NEW_FILE = "<note><title>Salt roads</title><p>Carriers took salt over the pass.</p></note>"


def time_one_more_file(name: str, folder: Path) -> float:
    """As a running worker meets it, with its imports done."""
    from sloc import hierarchy  # noqa: F401
    from xmlsearch.models import Collection
    from xmlsearch.neighborhoods.building import rebuild, rebuild_site

    (file := folder / f"{name}-addition.xml").write_text(NEW_FILE)
    run("ingest", name, file)
    began = time.perf_counter()
    rebuild(Collection.objects.get(name=name))
    rebuild_site()
    return time.perf_counter() - began


def time_suggestions(name: str, *, tagged: bool) -> list[float]:
    """Searches for concepts, drawn as often as the text uses them. The tag is the best hit's."""
    from xmlsearch.catalog import unrestricted_snapshot
    from xmlsearch.search import Request, Search
    from xmlsearch.search.suggestions import suggest
    from xmlsearch.search.suggestions.concepts import as_query
    from xmlsearch.search.suggestions.published import published

    snapshot, seconds = unrestricted_snapshot([name]), []
    concepts = published(snapshot)[name].root.knowledge.concepts
    texts = random.Random(0).choices(
        concepts.texts.tolist(), concepts.units.tolist(), k=SEARCHES_A_COLLECTION
    )
    for text in texts:
        found = Search(snapshot, Request(typed := as_query(text)[0]))
        if tagged and found.total:
            tag = found.show(found.page(0, 1))[0].path.rpartition("/")[2]
            found = Search(snapshot, Request(typed, tag))
        began = time.perf_counter()
        suggest(found.hits, typed, found.parsed)
        seconds.append(time.perf_counter() - began)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--together", action="store_true")
    options = parser.parse_args()
    with scratch_site() as folder:
        from xmlsearch.neighborhoods.models import Node

        names = ["all" if options.together else source.stem for source in options.sources]
        for name, source in zip(names, options.sources, strict=True):
            for copy in range(options.copies):
                run("ingest", name, source, "--into", f"{source.stem}-{copy}")
        run("compact")
        full = run("neighborhood")
        leaves = Node.objects.filter(level=0).values_list("size", flat=True)
        stored = sum(file.stat().st_size for file in folder.glob("data/index/neighborhoods/*"))
        print(
            f"Full build of {sum(leaves) / 1e6:.0f} MB in {len(leaves)} leaves: "
            f"{full.seconds:.1f} s ({full.processor_seconds:.1f} s of processor), "
            f"{full.megabytes} MB of memory, {stored / 1e6:.0f} MB on disk"
        )
        names = list(dict.fromkeys(names))
        added = [time_one_more_file(name, folder) for name in names]
        print(
            f"One more file: median {median(added):.2f} s, at most {max(added):.2f} s, "
            f"which is {max(added) / full.seconds:.1%} of the full build"
        )
        for label, tagged in (("with a tag", True), ("without", False)):
            took = sorted(each for name in names for each in time_suggestions(name, tagged=tagged))
            print(
                f"Suggestions for {len(took)} searches {label}: "
                f"median {median(took) * 1e3:.1f} ms, "
                f"90th percentile {took[len(took) * 9 // 10] * 1e3:.1f} ms"
            )


if __name__ == "__main__":
    main()
