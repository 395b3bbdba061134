"""Which concepts each element of a leaf holds, so that a search can read those of its hits."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from sloc.arrays import Floats, Ints, rank_within

_ROW_BITS = 14
MOST_CONCEPTS = 1 << _ROW_BITS
_MOST_REPEATS = 4
_MOST_ENTRIES = 255  # of one holder
_PAGE = 16  # holders


def unpack(pieces: Sequence[bytes]) -> tuple[Ints, Ints, Floats]:
    """How many entries each piece has; each entry's row in its leaf, and its count there."""
    entries = np.frombuffer(b"".join(pieces), np.uint16).astype(np.int64)
    sizes = np.fromiter(map(len, pieces), np.int64, len(pieces)) >> 1
    return sizes, entries & (MOST_CONCEPTS - 1), (entries >> _ROW_BITS) + 1.0


@dataclass(frozen=True)
class Occurrences:
    """An entry for each concept in a holder's own text. An interior node has none.

    Entries are in the order of their holders, so those of an element and all inside it are one
    range. A search reads a few ranges from each of many leaves, which NumPy would only slow down.
    """

    entries: Ints
    sizes: Ints  # how many entries each holder has
    page_starts: Ints  # the first entry of each page of holders
    record_starts: Ints  # each record's first holder, and then the number of holders

    @classmethod
    def of(cls, holders: Ints, rows: Ints, record_starts: Ints) -> Self:
        """`holders` and `rows` have an item for each occurrence, in the order of the text."""
        cells = holders.astype(np.int64) << _ROW_BITS | rows
        _, first, repeats = np.unique(cells, return_index=True, return_counts=True)
        kept = np.flatnonzero(rank_within(holders[first], repeats) < _MOST_ENTRIES)
        kept = kept[np.lexsort((first[kept], holders[first[kept]]))]
        first, repeats = first[kept], np.minimum(repeats[kept], _MOST_REPEATS)
        sizes = np.bincount(holders[first], minlength=record_starts[-1])
        return cls(
            entries=((repeats - 1) << _ROW_BITS | rows[first]).astype(np.uint16),
            sizes=sizes.astype(np.uint8),
            page_starts=np.append(0, sizes.cumsum())[::_PAGE].astype(np.int32),
            record_starts=record_starts.astype(np.int32),
        )

    @cached_property
    def _views(self) -> tuple[memoryview, ...]:
        return self.entries.data, self.sizes.data, self.page_starts.data, self.record_starts.data

    def inside(self, first: int, end: int, most: int) -> bytes:
        """The entries of a range of holders. Of more than `most`, some at even steps."""
        low, high = self._before(first), self._before(end)
        return self._views[0][low : high : -((low - high) // most) or 1].tobytes()

    def beside(self, holder: int, reach: int) -> tuple[int, bytes]:
        """The number of a holder's record, and the entries in it that are nearest to the holder."""
        entries, _, _, starts = self._views
        record = bisect_right(starts, holder) - 1
        low, high = self._before(starts[record]), self._before(starts[record + 1])
        low = max(low, min(self._before(holder) - reach, high - 2 * reach))
        return record, entries[low : min(high, low + 2 * reach)].tobytes()

    def _before(self, holder: int) -> int:
        """How many entries precede the holder's."""
        _, sizes, page_starts, _ = self._views
        return page_starts[holder // _PAGE] + sum(sizes[holder & -_PAGE : holder])
