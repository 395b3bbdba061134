import random

import numpy as np
import pytest

from xmlsearch import interning
from xmlsearch.arrays import Numbering
from xmlsearch.interning import Interner
from xmlsearch.strings import Strings


def alike(rng, count):
    """Many repeats and long shared beginnings, of every length around the multiples of eight."""
    stems = [b"", b"a" * 7, b"a" * 16, b"https://example.org/\xc3\xbc/", b"ab" * 300]
    return [
        rng.choice(stems) + bytes(rng.choices(b"ab\xff", k=rng.randrange(10))) for _ in range(count)
    ]


@pytest.mark.parametrize("count", [0, 1, 150, 5000])
@pytest.mark.parametrize("has_nul", [False, True])
def test_strings_sort_as_bytes_do(count, has_nul):
    rng = random.Random(count)
    items = alike(rng, count)
    if has_nul:
        items = [item + b"\0" + rng.choice([b"", b"A", item]) for item in items]
    ordered, place = Strings.of(items).sorted()
    assert ordered.tolist() == sorted(set(items))
    assert ordered[place].tolist() == items


@pytest.mark.parametrize("items", [[], [b""], [b"", b"a" * 200_000, b"", b"b"], [b"abc"] * 40_000])
def test_joined_strings_come_apart_again(items):
    joined = Strings.of(items).joined(b"\n")
    assert joined == b"".join(b"\n" + item for item in items)
    assert Strings.after_each(b"\n", joined).tolist() == items


def test_strings_are_numbered_as_they_are_first_seen():
    rng, interner, expected = random.Random(0), Interner(), Numbering()
    for count in 0, 1, 30, 5000, 0, 20_000, 5:
        items = alike(rng, count)
        assert interner(Strings.of(items)).tolist() == expected(items).tolist()
    assert interner.strings.tolist() == expected.items


def test_strings_with_one_hash_stay_apart(monkeypatch):
    hashes = interning._Spelt.hashes

    def poor(spelt, attempt):
        return hashes(spelt, attempt) & np.uint64(3 if attempt < 2 else 0xFFFFFFFF)

    monkeypatch.setattr(interning._Spelt, "hashes", poor)
    rng, interner = random.Random(0), Interner()
    for _ in range(3):
        items = alike(rng, 2000)
        numbers = interner(Strings.of(items))
        assert interner.strings[numbers].tolist() == items
    assert len(set(interner.strings.tolist())) == len(interner.strings)
