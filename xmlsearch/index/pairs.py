"""Sorting pairs of numbers as single integers, several times quicker than `argsort` is."""

import numpy as np

from xmlsearch.arrays import Ints

_STEP = 1 << 16


def sorted_pairs(keys: Ints, numbers: Ints | int = 0) -> Ints:
    """Rows of a number and its key, by key and then number. One number is counted on from."""
    pairs = np.empty((len(keys), 2), "<i4")
    pairs[:, 1] = keys
    if isinstance(numbers, int):
        for at in range(0, len(keys), _STEP):
            rows = pairs[at : at + _STEP]
            rows[:, 0] = np.arange(numbers + at, numbers + at + len(rows), dtype=np.int32)
    else:
        pairs[:, 0] = numbers
    pairs.ravel().view("<u8").sort()
    return pairs
