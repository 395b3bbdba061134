"""Looks many numbers up in an ascending array. The array has no repeats, and nothing is negative.

Bisection costs some twenty steps a number. Past a few thousand numbers it is quicker to set a bit
for each item of the array, and read the answers off those.
"""

import numpy as np

from xmlsearch.arrays import Bools, Ints, among

_ONE = np.uint64(1)
# For the cost of one bisection, so many bits can be set, words cleared, or words added up.
_SET, _CLEARED, _ADDED = 10, 100, 16
_FEWEST = 500  # numbers; with fewer, the calls alone cost more


def count_before(ordered: Ints, numbers: Ints) -> Ints:
    """`ordered.searchsorted(numbers)`."""
    if numbers.size < _FEWEST or not _pays(ordered, numbers, _ADDED):
        return ordered.searchsorted(numbers)
    bitmap = _bitmap(ordered)
    up_to_end = np.bitwise_count(bitmap).astype(np.int64)
    np.add.accumulate(up_to_end, out=up_to_end)
    word, from_there = _look_up(bitmap, numbers)
    counts = up_to_end.take(word, mode="clip")
    counts -= np.bitwise_count(from_there)
    return counts


def contains(ordered: Ints, numbers: Ints) -> Bools:
    """Which of the numbers are in the array."""
    if numbers.size < _FEWEST or not _pays(ordered, numbers, _CLEARED):
        return among(numbers, ordered)
    _, from_there = _look_up(_bitmap(ordered), numbers)
    return (from_there.astype(np.uint8) & 1).view(np.bool_)


def _pays(ordered: Ints, numbers: Ints, words_for_one: int) -> bool:
    if len(ordered) < _FEWEST:
        return False
    return numbers.size > len(ordered) // _SET + (int(ordered[-1]) >> 6) // words_for_one


def _bitmap(ordered: Ints) -> Ints:
    """Its last word is empty, and stands for all later numbers."""
    bitmap = np.zeros((int(ordered[-1]) >> 6) + 2, np.uint64)
    np.add.at(bitmap, ordered >> 6, _ONE << (ordered.astype(np.uint8) & 63))
    return bitmap


def _look_up(bitmap: Ints, numbers: Ints) -> tuple[Ints, Ints]:
    """Each number's word, and that word's bits from the number's own upwards."""
    word = (numbers >> 6).astype(np.int64, copy=False)
    bits = bitmap.take(word, mode="clip")
    bits >>= numbers.astype(np.uint8) & 63
    return word, bits
