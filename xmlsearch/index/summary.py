"""The path summary: counts for each path that a reader may see."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from conceptemy import MAX_VALUES, Path, PathStats
from xmlsearch.arrays import Ints, firsts, ranges
from xmlsearch.documents.table import Flag
from xmlsearch.index.snapshot import Part, Snapshot
from xmlsearch.index.tallies import COUNTS, tally


def summary(snapshot: Snapshot) -> dict[Path, PathStats]:
    return snapshot.derived(_add_up)


def _add_up(snapshot: Snapshot) -> dict[Path, PathStats]:
    totals = np.zeros((len(snapshot.paths), len(COUNTS)), np.int64)
    numbered = list(zip(snapshot.parts, snapshot.path_numbers, strict=True))
    for part, numbers in numbered:
        visible = part.block.kind_visible
        np.add.at(totals, numbers[visible], part.derived(_live_tally)[visible])
    stats = {}
    for number, (path, row) in enumerate(zip(snapshot.paths, totals.tolist(), strict=True)):
        count, with_text, inline, parents, words, leading, unlike = row
        if count:
            values = _Values(numbered, number, path[-1]) if path[-1].startswith("@") else None
            stats[path] = PathStats(
                count, with_text, inline, parents, words, leading, unlike, values
            )
    return stats


def _live_tally(part: Part) -> Ints:
    """The block's stored counts, less those of its masked slots."""
    block = part.block
    stored = block.file["kind.tally"].astype(np.int64).reshape(-1, len(COUNTS))
    if not part.ref.masked:
        return stored
    owners = block.parent[block.elements :]
    first_attributes = owners.searchsorted(block.roots.astype(owners.dtype)) + block.elements
    masked = ~part.live_slots
    nodes = [ranges(b[:-1][masked], np.diff(b)[masked]) for b in (block.roots, first_attributes)]
    return stored - tally(block, block.length, len(stored), np.concatenate(nodes))


class _Values(Mapping[str, int]):
    """How often each value occurs at one path, counted on first use: few are ever asked for."""

    def __init__(self, parts: Sequence[tuple[Part, Ints]], path: int, name: str) -> None:
        self._parts, self._path, self._name = parts, path, name

    @cached_property
    def _counts(self) -> dict[str, int]:
        counts = Counter[str]()
        for part, numbers in self._parts:
            block = part.block
            kinds = (numbers == self._path) & block.kind_visible
            if not kinds.any():
                continue
            nodes = block.reader.array("tag", self._name.casefold())
            nodes = part.live(nodes[kinds.take(block.kind.take(nodes))])
            nodes = nodes[block.flags.take(nodes) & Flag.REPEATED == 0]
            values = np.sort(block.value.take(nodes - block.elements))
            starts = firsts(values).nonzero()[0]
            if len(starts) > MAX_VALUES:
                return {}
            terms = map(block.reader.attribute_values.term, values[starts].tolist())
            uses = np.diff(starts, append=len(values)).tolist()
            counts.update(dict(zip(map(bytes.decode, terms), uses, strict=True)))
            if len(counts) > MAX_VALUES:
                return {}
        return dict(counts)

    def __getitem__(self, value: str) -> int:
        return self._counts[value]

    def __iter__(self) -> Iterator[str]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)
