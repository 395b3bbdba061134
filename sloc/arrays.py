"""Array types, and the few array idioms that the package repeats."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

type Ints = NDArray[np.integer[Any]]
type Floats = NDArray[Any]  # NumPy's stubs take a weighted `bincount` for integers
type Bools = NDArray[np.bool_]


def spans(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every index in the half-open ranges, and the number of the range that each is in."""
    sizes = ends.astype(np.int64) - starts
    owner = np.arange(len(sizes)).repeat(sizes)
    return np.arange(len(owner)) + (starts - (sizes.cumsum() - sizes))[owner], owner


def run_starts(values: Ints) -> Bools:
    """Where a value differs from the one before."""
    starts = np.empty(len(values), np.bool_)
    starts[:1] = True
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def number(values: Ints) -> tuple[Ints, int]:
    """Numbers the distinct values from 0 in order. Returns each one's number, and how many."""
    distinct, numbers = np.unique(values, return_inverse=True)
    return numbers, len(distinct)


def count_distinct(groups: Ints, values: Ints, size: int) -> Ints:
    """How many different values each of `size` groups has."""
    pairs = np.sort(groups.astype(np.int64) << 32 | values)
    return np.bincount(pairs[run_starts(pairs)] >> 32, minlength=size)


def rank_within(groups: Ints, scores: Floats | Ints) -> Ints:
    """Each item's place in its group, from 0 for the highest score. No score is negative."""
    # A float that is not negative sorts as its bits do, so one integer sort orders both keys.
    descending = ~scores.astype(np.float32).view(np.uint32)
    order = np.argsort(groups.astype(np.int64) << 32 | descending, kind="stable")
    places = np.arange(len(order))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = places - np.maximum.accumulate(places * run_starts(groups[order]))
    return ranks


def winners(groups: Ints, choices: Ints, votes: Floats | Bools) -> Ints:
    """For each group, an item of its choice with the most votes. No two groups share a choice."""
    numbers, size = number(choices)
    sample = np.zeros(size, np.int64)
    sample[numbers] = np.arange(len(numbers))
    return sample[rank_within(groups[sample], np.bincount(numbers, votes, size)) == 0]


def look_up(sorted_keys: Ints, keys: Ints) -> Ints:
    """The index of each key, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    at = np.minimum(sorted_keys.searchsorted(keys), len(sorted_keys) - 1)
    return np.where(sorted_keys[at] == keys, at, -1)


def narrow(values: Ints) -> Ints:
    """For storage: counts or indexes in the smallest type that holds them."""
    return values.astype(np.min_scalar_type(values.max(initial=0)))


def signed(values: Ints | Floats) -> Ints:
    """For storage: whole numbers in two bytes if they fit, and otherwise in four."""
    return values.astype(np.int16 if values.max(initial=0) < 1 << 15 else np.int32)


def share(parts: Floats | Ints, wholes: Floats | Ints) -> Floats:
    """`parts / wholes`, and 0 where there is no whole."""
    shares: Floats = np.divide(parts, wholes, out=np.zeros(np.shape(parts)), where=wholes > 0)
    return shares


@dataclass(frozen=True)
class Strings:
    """Lines of text as one array, so that they can be memory-mapped and read one at a time."""

    data: Ints

    @classmethod
    def of(cls, lines: Iterable[str]) -> Self:
        return cls(np.frombuffer("".join([f"{line}\n" for line in lines]).encode(), np.uint8))

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        return cls(np.concatenate([part.data for part in parts]))

    @cached_property
    def _starts(self) -> Ints:
        return np.append(0, np.flatnonzero(self.data == 10) + 1).astype(np.int32)

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        """Indexing these is several times quicker than indexing the arrays."""
        return self.data.data, self._starts.data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int) -> str:
        data, starts = self._views
        return data[starts[index] : starts[index + 1] - 1].tobytes().decode()

    def sizes(self) -> Ints:
        """In bytes."""
        return np.diff(self._starts) - 1

    def tolist(self) -> list[str]:
        return self.data.tobytes().decode().split("\n")[:-1]

    def take(self, indexes: Ints) -> Self:
        return type(self)(self.data[spans(self._starts[indexes], self._starts[indexes + 1])[0]])
