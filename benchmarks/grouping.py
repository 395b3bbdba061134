"""Measures the grouping against labelled senses, beside baselines and with each ingredient off.

    python benchmarks/grouping.py SENSES.json [SENSES.json ...]

A senses file is a list of {"source": folder or zip, "tag": tag, "senses": {path: sense}}, with
sources relative to the file. The score is B-cubed F over distinct paths, averaged over the tasks.
"""

import argparse
import io
import json
import random
import time
import zipfile
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import combinations, product
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import pymetis
from scipy.sparse.csgraph import connected_components

from conceptemy import Context, Structure, Weights, group, grouping, partition, vocabulary
from conceptemy.similarity import paper_similarity
from conceptemy.structure import Lineage
from conceptemy.vocabulary import Vocabulary
from xmlsearch.documents import Piece, ReadOptions, read_pieces
from xmlsearch.index import BlockRef, CollectionIndex, Snapshot, build_block
from xmlsearch.index.summary import summary
from xmlsearch.limits import BLOCK_BYTES, Refusal
from xmlsearch.search import Request, search

type Change = Callable[[], AbstractContextManager[Any]]


class Task(NamedTuple):
    source: Path
    tag: str
    senses: dict[str, str]


def files_in(source: Path) -> Iterator[tuple[str, bytes]]:
    if source.is_dir():
        yield from ((str(p), p.read_bytes()) for p in sorted(source.rglob("*")) if p.is_file())
    else:
        with zipfile.ZipFile(source) as archive:
            yield from ((name, archive.read(name)) for name in archive.namelist())


def index(source: Path, folder: Path) -> CollectionIndex:
    files = dict(files_in(source))
    by_name = {Path(name).name: data for name, data in files.items()}
    batches: list[list[Piece]] = [[]]
    for name, data in files.items():
        with suppress(Refusal):  # Real sets hold stray and broken files.
            pieces = list(read_pieces(io.BytesIO(data), name, ReadOptions(), by_name.get))
            if sum(len(piece.xml) for piece in batches[-1]) > BLOCK_BYTES:
                batches.append([])
            batches[-1] += pieces
    if not batches[-1]:
        raise SystemExit(f"{source} holds no XML that can be read")
    folder.mkdir()
    refs = tuple(BlockRef(folder / f"{number}.block") for number in range(len(batches)))
    for ref, batch in zip(refs, batches, strict=True):
        build_block(ref.path, batch, ReadOptions())
    return CollectionIndex(source.stem, source.stem, refs)


def b_cubed(groups: Sequence[Hashable], senses: Sequence[str]) -> float:
    pairs = list(zip(groups, senses, strict=True))
    both, in_group, in_sense = Counter(pairs), Counter(groups), Counter(senses)
    precision = mean(both[pair] / in_group[pair[0]] for pair in pairs)
    recall = mean(both[pair] / in_sense[pair[1]] for pair in pairs)
    return 2 * precision * recall / (precision + recall)


def scores(
    tasks: list[Task], indexes: dict[Path, CollectionIndex], *changes: Change
) -> list[float]:
    """Through the search engine. A path split over groups counts in the one with most hits."""
    if changes:
        with changes[0]():
            return scores(tasks, indexes, *changes[1:])
    snapshots = {source: Snapshot((each,)) for source, each in indexes.items()}
    found = []
    for task in tasks:
        result = search(snapshots[task.source], Request(tag=task.tag, per_group=0, suggest=False))
        rows = [(p.count, n, p.path) for n, each in enumerate(result.groups) for p in each.paths]
        group_of = {path: number for _, number, path in sorted(rows)}
        if absent := task.senses.keys() - group_of.keys():
            raise SystemExit(f"{task.source} has nothing at {min(absent)}")
        found.append(b_cubed([group_of[path] for path in task.senses], list(task.senses.values())))
    return found


def paper_as_written(paths: list[str]) -> list[int]:
    """Whole paths, the raw measure and three balanced parts."""
    lists = [path.split("/")[::-1] for path in paths]
    others = [[j for j in range(len(lists)) if j != i] for i in range(len(lists))]
    weights = [
        1 + int(1000 * paper_similarity(lists[i], lists[j]))
        for i, row in enumerate(others)
        for j in row
    ]
    starts = [i * (len(lists) - 1) for i in range(len(lists) + 1)]
    graph = pymetis.CSRAdjacency(starts, [j for row in others for j in row])
    cut = pymetis.part_graph(min(3, len(lists)), graph, eweights=weights, recursive=True)
    return list(cut.vertex_part)


BASELINES: dict[str, Callable[[list[str]], Sequence[Hashable]]] = {
    "one group": lambda paths: [0] * len(paths),
    "one group per path": lambda paths: paths,
    "the paper as written, 3 parts": paper_as_written,
    "one group per parent tag": lambda paths: [path.split("/")[-2] for path in paths],
}


def swap(owner: object, name: str, replacement: object) -> Change:
    return lambda: patch.object(owner, name, replacement)


def never(owner: type, judgement: str) -> Change:
    return swap(owner, judgement, lambda *_: False)


def components(similarity: partition.Matrix, _: object) -> list[list[int]]:
    count, numbers = connected_components(np.array(similarity) >= partition.THRESHOLD)
    return [[v for v, number in enumerate(numbers) if number == n] for n in range(count)]


def weighted(weights: Weights) -> Change:
    return lambda: patch.dict(group.__kwdefaults__ or {}, weights=weights)


ALTERNATE_VERTICES = swap(partition, "bisect", lambda part, _: (part[::2], part[1::2]))
EVIDENCE: dict[str, Change] = {
    "parts": never(Vocabulary, "is_part"),
    "twins": never(Vocabulary, "has_twin"),
    "interchangeable tags": swap(Vocabulary, "standard_form", lambda _, kind: kind),
    "wrappers": never(Vocabulary, "is_wrapper"),
    "variants": never(Vocabulary, "is_variant"),
    "subdivisions": never(Vocabulary, "is_subdivision"),
    "roles": never(Vocabulary, "is_role"),
    "phrases": never(Structure, "holds_text"),
    "numbered levels": swap(vocabulary, "_numbered_levels", lambda _: {}),
    "forks only": swap(grouping, "keep_forks", lambda lineages: {k: k for k in lineages}),
    "keys": swap(Structure, "key", lambda *_: None),
}
CORE: dict[str, Change] = {
    "lineages (whole paths instead)": swap(
        Structure, "_trace", lambda _, path: Lineage(path[::-1], path[::-1], False, False)
    ),
    "the measure and METIS (equal lineages instead)": swap(
        grouping, "partition", lambda similarity, _: [[v] for v in range(len(similarity))]
    ),
    "METIS (connected components instead)": swap(grouping, "partition", components),
    "METIS (alternate vertices instead)": ALTERNATE_VERTICES,
    "rejoining": swap(partition, "rejoin", lambda parts, *_: parts),
    "the subsequence term": weighted(Weights(subsequence=0)),
    "the substring term": weighted(Weights(substring=0)),
    "the common-tags term": weighted(Weights(common=0)),
}
CONSTANTS = {
    (partition, "THRESHOLD"): (0.9, 0.85, 0.95),
    (vocabulary, "ALWAYS"): (0.9, 0.8, 0.97),
    (vocabulary, "USUALLY"): (0.75, 0.5, 0.9),
    (vocabulary, "ALIKE"): (0.7, 0.5, 0.85),
}


def left_out(tasks: list[Task], candidates: list[list[float]]) -> float:
    """Scores each vocabulary with the candidate that is best on the others; ties are averaged."""
    found = []
    for at, task in enumerate(tasks):
        others = [i for i, other in enumerate(tasks) if other.source != task.source]
        merits = [round(sum(candidate[i] for i in others), 9) for candidate in candidates]
        best = [c for c, merit in zip(candidates, merits, strict=True) if merit == max(merits)]
        found.append(mean(candidate[at] for candidate in best))
    return mean(found)


def report_quality(tasks: list[Task], indexes: dict[Path, CollectionIndex]) -> None:
    ours = scores(tasks, indexes)
    for task, score in zip(tasks, ours, strict=True):
        print(f"{score:.3f}  {task.source.stem} {task.tag}")
    print(f"\n{mean(ours):.3f}  conceptemy")
    for name, method in BASELINES.items():
        found = [b_cubed(method(list(task.senses)), list(task.senses.values())) for task in tasks]
        print(f"{mean(found):.3f}  {name}")
    without = {name: scores(tasks, indexes, change) for name, change in (EVIDENCE | CORE).items()}
    print(*(f"{mean(found):.3f}  without {name}" for name, found in without.items()), sep="\n")

    settings = [
        [swap(*constant, value) for constant, value in zip(CONSTANTS, values, strict=True)]
        for values in product(*CONSTANTS.values())
    ]
    grid = [scores(tasks, indexes, *changes) for changes in settings]
    print(f"{left_out(tasks, grid):.3f}  vocabulary left out: constants chosen on the others")
    # A rule earns its place only where it helps some other vocabulary.
    found = []
    for source in dict.fromkeys(task.source for task in tasks):
        others = [i for i, task in enumerate(tasks) if task.source != source]
        unearned = [
            change
            for name, change in EVIDENCE.items()
            if sum(ours[i] - without[name][i] for i in others) <= 1e-9
        ]
        found += scores([task for task in tasks if task.source == source], indexes, *unearned)
    print(f"{mean(found):.3f}  vocabulary left out: only the rules that help the others")


def report_broad_searches(indexes: dict[Path, CollectionIndex]) -> None:
    """With more lineages than groups, the cuts decide what shares a group. No labels are needed."""
    stats = summary(Snapshot(tuple(indexes.values())))
    with_text = sorted(path for path, counts in stats.items() if counts.with_text)
    with patch.object(grouping, "partition", wraps=partition.partition) as calls:
        for seed in range(20):
            paths = random.Random(seed).sample(with_text, len(with_text) // 2)
            group([Context(path) for path in paths], Structure(stats), tagged=False)
    graphs = [call.args for call in calls.call_args_list if len(call.args[0]) > partition.MAX_PARTS]
    for name, change in ("METIS", nullcontext), ("alternate vertices", ALTERNATE_VERTICES):
        with change():
            ties = [
                similarity[i][j]
                for similarity, sizes in graphs
                for part in partition.partition(similarity, sizes)
                for i, j in combinations(part, 2)
            ]
        if ties:
            print(f"{mean(ties):.3f}  similarity within the groups of broad searches, with {name}")


def report_speed(indexes: dict[Path, CollectionIndex]) -> None:
    stats = summary(Snapshot(tuple(indexes.values())))
    for size in (5, 30, 5000):
        first, again = list[float](), list[float]()
        for seed in range(9):
            paths = random.Random(seed).sample(sorted(stats), min(size, len(stats)))
            contexts, structure = [Context(path) for path in paths], Structure(stats)
            for times in (first, again):
                start = time.perf_counter()
                group(contexts, structure, tagged=False)
                times.append(1000 * (time.perf_counter() - start))
        print(
            f"{len(paths):,} random paths: {median(again):.2f} ms; "
            f"{median(first):.2f} ms as the first search of an index"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("senses", type=Path, nargs="+")
    parser.add_argument("--only", choices=["quality", "speed"])
    arguments = parser.parse_args()
    tasks = [
        Task((file.parent / task["source"]).resolve(), task["tag"], task["senses"])
        for file in arguments.senses
        for task in json.loads(file.read_text())
    ]
    with TemporaryDirectory() as scratch:
        sources = dict.fromkeys(task.source for task in tasks)
        indexes = {s: index(s, Path(scratch, str(n))) for n, s in enumerate(sources)}
        if arguments.only != "speed":
            report_quality(tasks, indexes)
            report_broad_searches(indexes)
        if arguments.only != "quality":
            report_speed(indexes)


if __name__ == "__main__":
    main()
