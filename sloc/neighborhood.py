"""One node of the hierarchy, as it is stored and read."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sloc import storage
from sloc.arrays import Floats, Ints
from sloc.knowledge import KnowledgeBase
from sloc.occurrences import Occurrences


@dataclass(frozen=True)
class _Keys:
    keys: Ints


@dataclass(frozen=True)
class _Concepts:
    concepts: _Keys


@dataclass(frozen=True)
class _Knowledge:
    knowledge: _Concepts


@dataclass(frozen=True)
class _Occurring:
    occurrences: Occurrences


def load_keys(path: Path) -> Ints:
    """Those of a stored node's concepts, without unpacking the rest of it."""
    return storage.load(path, _Knowledge).knowledge.concepts.keys


def load_occurrences(path: Path) -> Occurrences:
    """All that searches read of a stored leaf. The rest of it is compressed."""
    return storage.load(path, _Occurring).occurrences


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
    def rarity(self) -> Floats:
        """Of each concept."""
        units = self.knowledge.concepts.units.astype(np.float32)
        return np.log((self.knowledge.unit_count + 1) / units)

    @cached_property
    def specificity(self) -> Floats:
        """Of each region, and last of what has none: the more is written about it, the less."""
        occurrences = np.roll(np.bincount(self.homes + 1, self.knowledge.concepts.occurrences), -1)
        return np.maximum(occurrences, 1) ** -0.25

    def save(self, path: Path) -> None:
        is_leaf = self.report["equation"] == 1
        searched = [each.name for each in fields(Occurrences)]
        storage.save(path, self, only_mapped=searched if is_leaf else None)

    def region(self, number: int) -> Ints:
        return self.members[self.first_members[number] : self.first_members[number + 1]]

    def heading(self, number: int) -> str:
        """A region goes by its most central concept."""
        return self.knowledge.concepts.texts[self.members.item(self.first_members.item(number))]
