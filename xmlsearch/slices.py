"""Numbers the distinct slices of a text, for the millions of words and tags in a block."""

import numpy as np

from xmlsearch.arrays import Ints, Numbering, distinct

_WIDTH = 8
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_WIDTH + 1)], np.uint64)
_CACHE_BITS = 18
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


class SliceNumbering:
    """A slice of up to eight bytes is an exact integer, so most never become Python objects.

    Those are looked up in a direct-mapped cache in front of the dictionary. Slices have no NULs
    and are not empty.
    """

    def __init__(self) -> None:
        self.numbering = Numbering[bytes]()
        self._keys = np.zeros(1 << _CACHE_BITS, np.uint64)
        self._numbers = np.zeros(1 << _CACHE_BITS, np.int32)

    def __call__(self, text: bytes, start: Ints, end: Ints) -> Ints:
        size = end - start
        unaligned = np.ndarray(len(text) + 1, "<u8", text + bytes(_WIDTH), strides=1)
        keys = unaligned[start] & _MASKS.take(size, mode="clip")
        slots = _slots(keys)
        numbers = self._numbers.take(slots)
        is_long = size > _WIDTH
        missed = ((self._keys.take(slots) != keys) & ~is_long).nonzero()[0]
        new = distinct(keys[missed])
        new_numbers = self.numbering(new.astype("<u8").view("S8").tolist())
        self._remember(new, new_numbers)
        numbers[missed] = self._numbers.take(slots[missed])
        missed = missed[self._keys.take(slots[missed]) != keys[missed]]
        numbers[missed] = new_numbers[new.searchsorted(keys[missed])]
        long = is_long.nonzero()[0]
        bounds = zip(start[long].tolist(), end[long].tolist(), strict=True)
        numbers[long] = self.numbering([text[a:b] for a, b in bounds])
        return numbers

    def _remember(self, keys: Ints, numbers: Ints) -> None:
        slots = _slots(keys)
        free = self._keys.take(slots) == 0
        self._keys[slots[free]] = keys[free]
        kept = self._keys.take(slots) == keys
        self._numbers[slots[kept]] = numbers[kept]


def _slots(keys: Ints) -> Ints:
    return (keys * _SCRAMBLE >> np.uint64(64 - _CACHE_BITS)).view(np.int64)
