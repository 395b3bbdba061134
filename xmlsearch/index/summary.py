"""The path summary: counts for each path that a reader may see."""

from collections.abc import ItemsView, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from conceptemy import MAX_VALUES, Path, PathStats
from xmlsearch.arrays import Ints, narrow, ranges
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
        count, with_text, inline, parents, words, leading, unlike, records = row
        if count:
            values = _Values(numbered, number, path[-1]) if path[-1].startswith("@") else None
            stats[path] = PathStats(
                count, with_text, inline, parents, words, leading, unlike, values, records
            )
    return stats


def _live_tally(part: Part) -> Ints:
    """The block's stored counts, less those of its masked slots."""
    block = part.block
    stored = block.file["kind.tally"].astype(np.int64).reshape(-1, len(COUNTS))
    if not part.ref.masked:
        return stored
    return stored - tally(block, block.word_counts, len(stored), masked_nodes(part))


def masked_nodes(part: Part) -> Ints:
    """The elements and attributes of the part's replaced and deleted documents."""
    block, masked = part.block, ~part.live_slots
    owners = block.parent[block.elements :]
    first_attributes = owners.searchsorted(block.roots.astype(owners.dtype)) + block.elements
    nodes = [ranges(b[:-1][masked], np.diff(b)[masked]) for b in (block.roots, first_attributes)]
    return np.concatenate(nodes)


class _Uses:
    """One part's counts of values, by number. They outlast changes to other parts."""

    def __init__(self, part: Part) -> None:
        self._known: dict[tuple[int, ...], tuple[Ints, Ints] | None] = {}

    def of(self, part: Part, name: str, kinds: Ints) -> tuple[Ints, Ints] | None:
        """The values of these kinds of attribute and their counts; None if there are too many."""
        key = tuple(kinds.tolist())
        if key not in self._known:
            block = part.block
            nodes = block.reader.array("tag", name.casefold())
            nodes = part.live(nodes[np.isin(block.kind.take(nodes), kinds)])
            nodes = nodes[block.flags.take(nodes) & Flag.REPEATED == 0]
            values, uses = np.unique(block.value.take(nodes - block.elements), return_counts=True)
            self._known[key] = (values, narrow(uses)) if len(values) <= MAX_VALUES else None
        return self._known[key]


class _Values(Mapping[str, int]):
    """How often each value occurs at one path, counted on first use: few are ever asked for."""

    def __init__(self, parts: Sequence[tuple[Part, Ints]], path: int, name: str) -> None:
        self._parts, self._path, self._name = parts, path, name

    @cached_property
    def _counts(self) -> dict[str, int]:
        counts: dict[bytes, int] = {}
        for part, numbers in self._parts:
            kinds = ((numbers == self._path) & part.block.kind_visible).nonzero()[0]
            if not len(kinds):
                continue
            found = part.derived(_Uses).of(part, self._name, kinds)
            if found is None:
                return {}
            terms = map(part.block.reader.attribute_values.term, found[0].tolist())
            for term, uses in zip(terms, found[1].tolist(), strict=True):
                counts[term] = counts.get(term, 0) + uses
            if len(counts) > MAX_VALUES:
                return {}
        return dict(zip(map(bytes.decode, counts), counts.values(), strict=True))

    def items(self) -> ItemsView[str, int]:
        return self._counts.items()

    def __getitem__(self, value: str) -> int:
        return self._counts[value]

    def __iter__(self) -> Iterator[str]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)
