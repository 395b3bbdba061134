from collections import Counter

import numpy as np

from sloc.occurrences import MOST_CONCEPTS, Occurrences, unpack


def read(piece):
    _, rows, counts = unpack([piece])
    return list(zip(rows.tolist(), counts.tolist(), strict=True))


def one_each(count, record_starts):
    return Occurrences.of(np.arange(count), np.arange(count), np.array(record_starts))


def test_a_range_of_holders_gives_their_concepts_and_counts():
    chance = np.random.default_rng(0)
    holders, rows = chance.integers(0, 64, 300), MOST_CONCEPTS - 1 - chance.integers(0, 5, 300)
    found = Occurrences.of(holders, rows, np.array([0, 64]))
    for first in range(64):
        for end in range(first, 65):
            assert read(found.inside(first, end, 1000)) == [
                (row, min(count, 4))
                for holder in range(first, end)
                for row, count in Counter(rows[holders == holder].tolist()).items()
            ]


def test_a_long_range_is_read_at_even_steps():
    assert read(one_each(100, [0, 100]).inside(10, 100, 3)) == [(10, 1), (40, 1), (70, 1)]


def test_a_holder_of_very_many_concepts_keeps_its_commonest():
    rows = np.array([*range(1000), 999, 1000])
    found = Occurrences.of(np.array([0] * 1001 + [1]), rows, np.array([0, 2]))
    assert len(first := read(found.inside(0, 1, 1000))) == 255
    assert (999, 2) in first
    assert read(found.inside(1, 2, 1000)) == [(1000, 1)]


def test_what_is_beside_a_holder_stays_inside_its_record():
    found = one_each(30, [0, 3, 30, 32])

    def beside(holder):
        record, piece = found.beside(holder, 2)
        return record, [row for row, _ in read(piece)]

    assert beside(2) == (0, [0, 1, 2])
    assert beside(3) == (1, [3, 4, 5, 6])
    assert beside(15) == (1, [13, 14, 15, 16])
    assert beside(29) == (1, [26, 27, 28, 29])
    assert beside(31) == (2, [])
