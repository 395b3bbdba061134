"""Operations on sorted NumPy arrays that the engine's packages share."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Ints = NDArray[Any]
type Bools = NDArray[np.bool_]
type Floats = NDArray[np.floating[Any]]

NO_INTS: Ints = np.empty(0, np.int64)
NO_INTS.flags.writeable = False

# Once glibc has had a block this large back, it keeps smaller ones for reuse. Otherwise a broad
# search spends a third of its time having the kernel map and clear the same megabytes again.
np.empty(16 << 20, np.uint8)


class Numbering[Key: Hashable]:
    """Numbers things in the order they are first seen, without a Python step per item."""

    def __init__(self) -> None:
        self._numbers: dict[Key, int] = defaultdict(count().__next__)

    def __call__(self, items: Sequence[Key]) -> Ints:
        return np.fromiter(map(self._numbers.__getitem__, items), np.int32, len(items))

    def of(self, item: Key) -> int:
        return self._numbers[item]

    @property
    def items(self) -> list[Key]:
        return list(self._numbers)


def offsets(sizes: Ints | Sequence[int]) -> Ints:
    """Where consecutive runs of these sizes start, followed by their total."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The concatenation of `arange(start, start + size)` for each pair."""
    shifts = starts - np.add.accumulate(sizes, dtype=np.int64)
    shifts += sizes
    joined: Ints = shifts.repeat(sizes)
    joined += np.arange(len(joined))
    return joined


def firsts(values: Ints) -> Bools:
    """Marks each item that differs from the one before it."""
    first = np.empty(len(values), np.bool_)
    first[:1] = True
    np.not_equal(values[1:], values[:-1], out=first[1:])
    return first


def distinct(values: Ints) -> Ints:
    """Sorted distinct values; several times quicker than `np.unique` on integers."""
    ordered = np.sort(values)
    return ordered.compress(firsts(ordered))


def counted(ordered: Ints) -> tuple[Ints, Ints]:
    """The distinct values of a sorted array, and how often each occurs."""
    edges = np.empty(len(ordered) + 1, np.bool_)
    edges[0] = edges[-1] = True
    np.not_equal(ordered[1:], ordered[:-1], edges[1:-1])
    bounds = edges.nonzero()[0]
    starts = bounds[:-1]
    return ordered.take(starts), bounds[1:] - starts


def merged(runs: Sequence[Ints]) -> Ints:
    """Arrays that are each in order, or nearly so, as one sorted array."""
    together = np.concatenate(runs)
    together.sort(kind="stable")
    return together


def among(values: Ints, ordered: Ints) -> Bools:
    """Which of `values` occur in the sorted array `ordered`."""
    if not len(ordered):
        return np.zeros(len(values), np.bool_)
    found: Bools = ordered.take(ordered.searchsorted(values), mode="clip") == values
    return found


def in_use(numbers: Ints, limit: int) -> tuple[Ints, Ints]:
    """Which numbers below the limit occur, and a table that renumbers them and keeps -1."""
    used = np.bincount(numbers, minlength=limit).nonzero()[0]
    renumbered = np.full(limit + 1, -1, np.int32)
    renumbered[used] = np.arange(len(used))
    return used, renumbered


def narrow(values: Ints) -> Ints:
    """Non-negative integers in the smallest type that holds them."""
    return values.astype(np.min_scalar_type(values.max(initial=0)))
