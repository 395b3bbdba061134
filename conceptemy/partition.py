"""Cuts a similarity graph with METIS, into as many parts as the data asks for."""

from collections.abc import Sequence
from functools import cache, lru_cache
from heapq import heappop, heappush
from itertools import compress, count
from operator import itemgetter
from typing import Any

THRESHOLD = 0.9
"""The mean similarity that holds a group together.

The paper's tables leave little choice. Table 2 needs more than 0.889 (same parent, another
grandparent) and Table 1 less than 0.924 (one path continues the other).
"""

MAX_PARTS = 60

type Matrix = list[list[float]]


def partition(similarity: Matrix, sizes: Sequence[int]) -> list[list[int]]:
    """Bisects parts until all hold together, then rejoins what balance forced apart.

    The sizes decide only which cuts come first, and so which are not made past `MAX_PARTS`.
    """
    finished: list[list[int]] = []
    loose: list[tuple[int, list[int]]] = []
    close = _close_pairs(similarity)

    def place(part: list[int]) -> None:
        if _holds_together(part, similarity):
            finished.append(part)
        elif len(similarity) <= MAX_PARTS and not any(map(set(part).issuperset, close)):
            finished.extend([vertex] for vertex in part)  # Any order of cuts would end here.
        else:
            own = [sizes[vertex] for vertex in part]
            heappush(loose, (max(own) - sum(own), part))

    if similarity:
        place(list(range(len(similarity))))
    edges = edge_weights(similarity) if loose else []
    while loose and len(finished) + len(loose) < MAX_PARTS:
        for half in bisect(heappop(loose)[1], edges):
            place(half)
    return rejoin(finished + [part for _, part in loose], similarity, close)


def edge_weights(similarity: Matrix) -> list[list[int]]:
    """Zero where there is no edge."""
    edges = [list(map(_weight, row)) for row in similarity]
    for vertex, row in enumerate(edges):
        row[vertex] = 0
    return edges


@lru_cache(maxsize=4096)  # the measure takes few values
def _weight(similarity: float) -> int:
    # The power makes one close pair dearer to cut than many distant ones.
    return 1 + int(10_000 * min(similarity, 1.0) ** 16) if similarity > 0 else 0


@cache
def _metis() -> tuple[Any, Any]:
    import pymetis  # Slow to import, and many searches need no cut.

    return pymetis, pymetis.Options(ufactor=400, seed=1)  # Senses are uneven: allow 70 to 30.


def bisect(part: list[int], edges: list[list[int]]) -> tuple[list[int], list[int]]:
    """Two halves, neither empty, with little weight between them."""
    # METIS crashes the process on a zero weight, a loop or an edge that differs by direction.
    starts, neighbours, weights = [0], list[int](), list[int]()
    of_part = itemgetter(*part)
    for row in map(of_part, of_part(edges)):
        neighbours += compress(count(), row)
        weights += filter(None, row)
        starts.append(len(neighbours))
    pymetis, options = _metis()
    graph = pymetis.CSRAdjacency(starts, neighbours)
    _, sides = pymetis.part_graph(
        2, graph, eweights=weights or None, recursive=True, options=options
    )
    left = [vertex for vertex, side in zip(part, sides, strict=True) if side == sides[0]]
    right = [vertex for vertex, side in zip(part, sides, strict=True) if side != sides[0]]
    # So loose a balance lets METIS leave a very small graph whole.
    return (left, right) if right else (left[:-1], left[-1:])


def rejoin(
    parts: list[list[int]], similarity: Matrix, close: list[tuple[int, int]]
) -> list[list[int]]:
    """Joins parts whose mean similarity reaches the threshold, the closest first."""
    while True:
        owner = {vertex: number for number, part in enumerate(parts) for vertex in part}
        pairs = {(owner[i], owner[j]) for i, j in close if owner[i] != owner[j]}
        tie, a, b = max(
            ((_mean(parts[a], parts[b], similarity), a, b) for a, b in pairs), default=(0.0, 0, 0)
        )
        if tie < THRESHOLD:
            return sorted(parts)
        joined = sorted(parts[a] + parts[b])
        parts = [part for number, part in enumerate(parts) if number not in (a, b)] + [joined]


def _close_pairs(similarity: Matrix) -> list[tuple[int, int]]:
    return [
        (i, j)
        for i, row in enumerate(similarity)
        for j in compress(range(i), row)
        if row[j] >= THRESHOLD
    ]


def _holds_together(part: list[int], similarity: Matrix) -> bool:
    """Whether each member's mean similarity to the others reaches the threshold."""
    return len(part) == 1 or all(
        (sum(map(similarity[i].__getitem__, part)) - 1) / (len(part) - 1) >= THRESHOLD for i in part
    )


def _mean(one: list[int], other: list[int], similarity: Matrix) -> float:
    return sum(similarity[i][j] for i in one for j in other) / (len(one) * len(other))
