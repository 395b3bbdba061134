"""The similarity of two paths."""

from typing import NamedTuple


class Weights(NamedTuple):
    subsequence: float = 3.0
    substring: float = 2.0
    common: float = 1.0
