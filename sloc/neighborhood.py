"""One node of the hierarchy, as it is stored and read."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from sloc import storage
from sloc.arrays import Floats, Ints, narrow, spans
from sloc.knowledge import KnowledgeBase


@dataclass(frozen=True)
class Occurrences:
    """Where a leaf's concepts are in its text. An interior node has none."""

    # Occurrences are in the order of their positions, each split into a page and a byte.
    page_starts: Ints
    offsets: Ints
    rows: Ints  # of the leaf's concepts

    @classmethod
    def of(cls, positions: Ints, rows: Ints) -> Self:
        pages = np.arange((positions.max(initial=0) >> 8) + 3) << 8
        return cls(
            positions.searchsorted(pages).astype(np.int32), positions.astype(np.uint8), narrow(rows)
        )

    def before(self, positions: Ints) -> Ints:
        """How many occurrences precede each position."""
        pages = np.minimum(positions >> 8, len(self.page_starts) - 2)
        on_page, which = spans(self.page_starts[pages], self.page_starts[pages + 1])
        earlier = which[self.offsets[on_page] < (positions & 255)[which]]
        return self.page_starts[pages] + np.bincount(earlier, minlength=len(positions))


@dataclass(frozen=True)
class _Keys:
    keys: Ints


@dataclass(frozen=True)
class _Concepts:
    concepts: _Keys


@dataclass(frozen=True)
class LeafIndex:
    """The part of a stored leaf that searches read. The rest of it is compressed."""

    MAPPED = ("keys", "page_starts", "offsets", "rows")

    knowledge: _Concepts
    occurrences: Occurrences


@dataclass(frozen=True)
class Neighborhood:
    """Regions are numbered by size, and those of one size by how much is written about them."""

    knowledge: KnowledgeBase
    languages: list[str]
    # Region r's concepts are `members[first_members[r]:first_members[r + 1]]`, central first.
    first_members: Ints
    members: Ints
    # Per concept: its region or, for an outlier, the one that it is tied to most. -1 if none.
    homes: Ints
    alphabetical: Ints  # the concepts that have a home, by their folded text
    occurrences: Occurrences
    report: dict[str, Any]  # the threshold, the measures and the weight distribution, as JSON

    @property
    def region_count(self) -> int:
        return len(self.first_members) - 1

    @cached_property
    def occurrence_count(self) -> int:
        return int(self.knowledge.concepts.occurrences.sum())

    @cached_property
    def region_occurrences(self) -> Floats:
        """Of all the concepts at home in each region. The last is of those with no home."""
        return np.roll(np.bincount(self.homes + 1, self.knowledge.concepts.occurrences), -1)

    def save(self, path: Path) -> None:
        is_leaf = self.report["equation"] == 1
        storage.save(path, self, only_mapped=LeafIndex.MAPPED if is_leaf else None)

    def region(self, number: int) -> Ints:
        return self.members[self.first_members[number] : self.first_members[number + 1]]

    def heading(self, number: int) -> str:
        """A region goes by its most central concept."""
        return self.knowledge.concepts.texts[self.members[self.first_members[number]]]
