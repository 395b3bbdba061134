"""One node of the hierarchy, as it is stored and read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sloc.arrays import Floats, Ints
from sloc.knowledge import KnowledgeBase


@dataclass(frozen=True)
class Occurrences:
    """Where a leaf's concepts are in its text. An interior node has none."""

    positions: Ints  # ascending
    rows: Ints  # of the leaf's concepts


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

    def region(self, number: int) -> Ints:
        return self.members[self.first_members[number] : self.first_members[number + 1]]

    def heading(self, number: int) -> str:
        """A region goes by its most central concept."""
        return self.knowledge.concepts.texts[self.members[self.first_members[number]]]
