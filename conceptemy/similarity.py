"""The paper's similarity measure, for lists of tags that start at the matched tag.

    similarity(x, y) = (w_seq A / r_seq + w_str B / r_str + w_words C / r_words) / (l_x + l_y)

A is the length of the longest common subsequence, B that of the longest common substring and C the
number of common tags. Each r is the mean distance of that match from the start, counted from 1.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import isfinite, sqrt

type _Match = tuple[int, int]  # the positions of one tag in the two lists


@dataclass(frozen=True)
class Weights:
    """Only their proportions matter."""

    subsequence: float = 3.0
    substring: float = 2.0
    common: float = 1.0

    def __post_init__(self) -> None:
        weights = (self.subsequence, self.substring, self.common)
        if not (isfinite(sum(weights)) and min(weights) >= 0 and max(weights) > 0):
            raise ValueError("weights must be finite, not negative and not all zero")


DEFAULT_WEIGHTS = Weights()


def paper_similarity(
    x: Sequence[str], y: Sequence[str], weights: Weights = DEFAULT_WEIGHTS
) -> float:
    """The measure as the paper gives it."""
    matches = tuple([(i, j) for i, a in enumerate(x, 1) for j, b in enumerate(y, 1) if a == b])
    return _weighed(matches, weights) / (len(x) + len(y)) if matches else 0.0


def similarities(lists: Sequence[Sequence[str]], weights: Weights) -> list[list[float]]:
    """All pairs, divided by self-similarity so that short lists do not attract everything."""
    rows, norms = [[0.0] * len(lists) for _ in lists], []
    # Most pairs share no tag, so each list visits only the earlier ones that have one of its own.
    places: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for i, x in enumerate(lists):
        for at, tag in enumerate(x, 1):
            places[tag].append((i, at))
        matches: dict[int, tuple[_Match, ...]] = {}
        for at, tag in enumerate(x, 1):
            for j, there in places[tag]:
                matches[j] = (*matches.get(j, ()), (at, there))
        norms.append(sqrt(_weighed(matches.pop(i), weights) / (2 * len(x))))
        rows[i][i] = 1.0
        for j, shared in matches.items():
            measure = _weighed(shared, weights) / (len(x) + len(lists[j]))
            rows[i][j] = rows[j][i] = measure / (norms[i] * norms[j])
    return rows


def _weighed(matches: tuple[_Match, ...], weights: Weights) -> float:
    subsequence, substring, common = _terms(matches)
    return (
        weights.subsequence * subsequence + weights.substring * substring + weights.common * common
    )


@lru_cache(maxsize=4096)
def _terms(matches: tuple[_Match, ...]) -> tuple[float, float, float]:
    """A/r, B/r and C/r. They depend only on where the lists agree, and few patterns occur."""
    # For the best chain that ends at each match: its length, and minus its sum of positions.
    subsequences: dict[_Match, tuple[int, int]] = {}
    substrings: dict[_Match, tuple[int, int]] = {}
    for i, j in matches:
        earlier = (chain for (k, m), chain in subsequences.items() if k < i and m < j)
        length, nearness = max(earlier, default=(0, 0))
        subsequences[i, j] = length + 1, nearness - i - j
        length, nearness = substrings.get((i - 1, j - 1), (0, 0))
        substrings[i, j] = length + 1, nearness - i - j
    # A tag that repeats is common once, where it first occurs in each list.
    firsts = [
        i + j
        for i, j in matches
        if not any((k == i and m < j) or (m == j and k < i) for k, m in matches)
    ]
    return (
        _over_distance(*max(subsequences.values())),
        _over_distance(*max(substrings.values())),
        _over_distance(len(firsts), -sum(firsts)),
    )


def _over_distance(length: int, nearness: int) -> float:
    return length / (-nearness / (2 * length))
