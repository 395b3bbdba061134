"""Numbers the distinct strings of texts, for the millions of words and tags in a block."""

import secrets

import numpy as np

from xmlsearch.arrays import NO_INTS, Ints, offsets
from xmlsearch.strings import WIDTH, Integers, Strings

# Unknown to whoever wrote the text, who could otherwise make it collide. No result depends on it.
_SCRAMBLE = np.uint64(secrets.randbits(64) | 1)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_LONG = np.uint64(1 << 8)


class Interner:
    """Numbers strings, which have no NULs, in the order that they are first seen.

    A string of up to eight bytes is its own key. A longer one has a hash for a key, and is then
    compared with the string that first had it.
    """

    def __init__(self) -> None:
        self._keys = _KeyNumbering()
        self._text = bytearray()  # the distinct strings, each padded to whole integers
        self._start = self._size = NO_INTS  # the first in integers, the second in bytes

    @property
    def strings(self) -> Strings:
        return Strings(bytes(self._text), self._start * WIDTH, self._start * WIDTH + self._size)

    def __call__(self, strings: Strings) -> Ints:
        return self._number(Integers(strings.text), strings.start, strings.sizes, 0)

    def _number(self, integers: Integers, start: Ints, size: Ints, attempt: int) -> Ints:
        keys = integers.at(start, size)
        long = (size > WIDTH).nonzero()[0]
        spelt = _Spelt(integers, start[long], size[long])
        # A first byte of NUL, and some other that is not, set these apart from the short ones.
        keys[long] = spelt.hashes(attempt) << np.uint64(16) | _LONG
        numbers, new = self._keys(keys)
        self._keep(integers, start[new], size[new])
        known = numbers[long]
        differs = self._size[known] != spelt.size
        differs[spelt.unlike(np.frombuffer(self._text, "<u8"), self._start[known])] = True
        if len(wrong := long[differs]):
            numbers[wrong] = self._number(integers, start[wrong], size[wrong], attempt + 1)
        return numbers

    def _keep(self, integers: Integers, start: Ints, size: Ints) -> None:
        runs, bounds = _as_integers(integers, start, size)
        self._start = np.concatenate([self._start, bounds[:-1] + len(self._text) // WIDTH])
        self._size = np.concatenate([self._size, size])
        self._text += runs.data


def _as_integers(integers: Integers, start: Ints, size: Ints) -> tuple[Ints, Ints]:
    """Strings as runs of integers, end to end, and the bounds of those runs."""
    counts = (size + (WIDTH - 1)) // WIDTH
    bounds = offsets(counts)
    at = (start - bounds[:-1] * WIDTH).repeat(counts)
    at += np.arange(0, len(at) * WIDTH, WIDTH)
    runs, left = integers.whole[at], size & WIDTH - 1
    cut = left.nonzero()[0]
    last = bounds[1:].take(cut) - 1
    runs[last] = integers.at(at.take(last), left.take(cut))
    return runs, bounds


class _Spelt:
    """Long strings, to be hashed and compared."""

    def __init__(self, integers: Integers, start: Ints, size: Ints) -> None:
        self.size = size
        self._integers, bounds = _as_integers(integers, start, size)
        self._owner = np.arange(len(size)).repeat(np.diff(bounds))
        self._place = np.arange(len(self._owner)) - bounds.take(self._owner)

    def hashes(self, attempt: int) -> Ints:
        mixed = (self._place + (attempt + 1)).view(np.uint64) * _SCRAMBLE ^ self._integers
        for shift in 32, 29:
            mixed ^= mixed >> np.uint64(shift)
            mixed *= _GOLDEN
        mixed ^= mixed >> np.uint64(32)
        hashes = np.zeros(len(self.size), np.uint64)
        np.add.at(hashes, self._owner, mixed)
        return hashes

    def unlike(self, others: Ints, first: Ints) -> Ints:
        """Which strings differ from the runs that start there among the other integers."""
        theirs = others.take(first.take(self._owner) + self._place, mode="clip")
        differing: Ints = self._owner[theirs != self._integers]
        return differing


class _KeyNumbering:
    """A hash table with linear probing, in which a whole array of integers is looked up at once."""

    def __init__(self) -> None:
        self._keys = np.empty(0, np.uint64)  # by number
        self._table = np.full(2, -1, np.int32)

    def __call__(self, keys: Ints) -> tuple[Ints, Ints]:
        """Each key's number, and where the new keys first are."""
        known = len(self._keys)
        numbers = self._table.take(self._slots(keys))
        missed = (self._keys.take(numbers) != keys).nonzero()[0] if known else np.arange(len(keys))
        # Each one missed gets a number for now; those that go on to win a slot keep one.
        candidates = np.concatenate([self._keys, keys[missed]])
        if 2 * len(candidates) > len(self._table):
            self._table = np.full(2 << len(candidates).bit_length(), -1, np.int32)
            self._place(self._keys, 0)
        slots = self._place(candidates, known)
        won = (self._table.take(slots) == np.arange(known, len(candidates))).nonzero()[0]
        self._table[slots[won]] = np.arange(known, known + len(won))
        numbers[missed] = self._table.take(slots)
        self._keys = np.concatenate([self._keys, keys[missed[won]]])
        return numbers, missed[won]

    def _place(self, keys: Ints, first: int) -> Ints:
        """Finds or claims a slot for each key from `first` on."""
        # Backwards, because of several writes to one slot the last stays.
        waiting = np.arange(len(keys) - 1, first - 1, -1)
        wanted = keys.take(waiting)
        at, slots = self._slots(wanted), np.empty(len(waiting), np.int64)
        while len(waiting):
            slots[waiting - first] = at
            free = (self._table.take(at) < 0).nonzero()[0]
            self._table[at.take(free)] = waiting.take(free)
            taken = (keys.take(self._table.take(at)) != wanted).nonzero()[0]
            waiting, wanted = waiting.take(taken), wanted.take(taken)
            at = at.take(taken) + 1 & len(self._table) - 1
        return slots

    def _slots(self, keys: Ints) -> Ints:
        slots = keys * _SCRAMBLE
        slots ^= slots >> np.uint64(32)
        slots *= _GOLDEN
        slots >>= np.uint64(65 - len(self._table).bit_length())
        return slots.view(np.int64)
