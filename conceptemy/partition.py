"""Cuts a similarity graph with METIS, into as many parts as the data asks for."""

from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import combinations

THRESHOLD = 0.9
"""The mean similarity that holds a group together.

The paper's tables leave little choice. Table 2 needs more than 0.889 (same parent, another
grandparent) and Table 1 less than 0.924 (one path continues the other).
"""

MAX_PARTS = 60

Matrix = list[list[float]]


def partition(similarity: Matrix, sizes: Sequence[int]) -> list[list[int]]:
    """Bisects parts until all hold together, then rejoins what balance forced apart.

    The sizes decide only which cuts come first, and so which are not made past `MAX_PARTS`.
    """
    finished: list[list[int]] = []
    loose: list[tuple[int, list[int]]] = []

    def place(part: list[int]) -> None:
        if _weakest_tie(part, similarity) >= THRESHOLD:
            finished.append(part)
        elif len(similarity) <= MAX_PARTS and all(
            similarity[i][j] < THRESHOLD for i, j in combinations(part, 2)
        ):
            finished.extend([vertex] for vertex in part)  # Any order of cuts would end here.
        else:
            outside_largest = sum(sorted(sizes[vertex] for vertex in part)[:-1])
            heappush(loose, (-outside_largest, part))

    if similarity:
        place(list(range(len(similarity))))
    while loose and len(finished) + len(loose) < MAX_PARTS:
        for half in bisect(heappop(loose)[1], similarity):
            place(half)
    return rejoin(finished + [part for _, part in loose], similarity)


def bisect(part: list[int], similarity: Matrix) -> tuple[list[int], list[int]]:
    """Two halves, neither empty, with little similarity between them."""
    import pymetis  # Slow to import, and many searches need no cut.

    # METIS crashes the process on a zero weight, a loop or an edge that differs by direction.
    # The power makes one close pair dearer to cut than many distant ones.
    starts, neighbours, weights = [0], [], []
    for i in part:
        row = similarity[i]
        for position, j in enumerate(part):
            if i != j and row[j] > 0:
                neighbours.append(position)
                weights.append(1 + int(10_000 * min(row[j], 1.0) ** 16))
        starts.append(len(neighbours))
    sides = pymetis.part_graph(
        2,
        pymetis.CSRAdjacency(starts, neighbours),
        eweights=weights or None,
        recursive=True,
        options=pymetis.Options(ufactor=400, seed=1),  # Senses are uneven: allow 70 to 30.
    ).vertex_part
    left = [vertex for vertex, side in zip(part, sides, strict=True) if side == sides[0]]
    right = [vertex for vertex, side in zip(part, sides, strict=True) if side != sides[0]]
    # So loose a balance lets METIS leave a very small graph whole.
    return (left, right) if right else (left[:-1], left[-1:])


def rejoin(parts: list[list[int]], similarity: Matrix) -> list[list[int]]:
    """Joins parts whose mean similarity reaches the threshold, the closest first."""
    close = [(i, j) for i, row in enumerate(similarity) for j in range(i) if row[j] >= THRESHOLD]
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


def _weakest_tie(part: list[int], similarity: Matrix) -> float:
    """The lowest mean similarity of a member to the others."""
    if len(part) == 1:
        return 1.0
    return (min(sum(map(similarity[i].__getitem__, part)) for i in part) - 1) / (len(part) - 1)


def _mean(one: list[int], other: list[int], similarity: Matrix) -> float:
    return sum(similarity[i][j] for i in one for j in other) / (len(one) * len(other))
