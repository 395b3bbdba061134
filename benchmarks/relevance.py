"""Mean average precision of the ranking, on collections with relevance judgements.

    python benchmarks/relevance.py FOLDER...

A folder has documents.xml, a list of `doc` elements, and queries.json, a list of
{"query": text, "relevant": [document numbers from 1]}. Every word of a query is ORed.
"""

import json
import re
import statistics
import sys
import tempfile
from pathlib import Path

from timing import report

from xmlsearch.documents import ReadOptions, read_pieces
from xmlsearch.index import BlockRef, CollectionIndex, Snapshot, build_block
from xmlsearch.search import Request, Search


def average_precision(snapshot: Snapshot, text: str, relevant: set[int]) -> float:
    search = Search(snapshot, Request(" OR ".join(re.findall(r"\w+", text.lower())), "doc"))
    ((_, _, nodes),) = search.hits.by_part()
    ranking = snapshot.parts[0].block.ordinal[nodes[search.page(0, search.total)]].tolist()
    ranks = [rank for rank, number in enumerate(ranking, 1) if number in relevant]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(relevant)


def main() -> None:
    for folder in map(Path, sys.argv[1:]):
        with (
            tempfile.TemporaryDirectory() as scratch,
            (folder / "documents.xml").open("rb") as file,
        ):
            block, options = Path(scratch, "block"), ReadOptions()
            build_block(
                block, list(read_pieces(file, "documents", options, lambda _: None)), options
            )
            snapshot = Snapshot((CollectionIndex("judged", "", (BlockRef(block),)),))
            tasks = json.loads((folder / "queries.json").read_text())
            scores = [average_precision(snapshot, t["query"], set(t["relevant"])) for t in tasks]
            report(folder.name, f"{statistics.mean(scores):.3f} over {len(scores)} queries")


if __name__ == "__main__":
    main()
