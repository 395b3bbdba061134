"""Byte strings by the million, as ranges of one text: none of them becomes a Python object."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import ne

import numpy as np

from xmlsearch.arrays import Ints, firsts, offsets

WIDTH = 8  # so many bytes are read as one integer
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(WIDTH + 1)], np.uint64)
_STEP = 1 << 16  # bytes copied at a time, since each needs an index of eight
_FEW = 200  # Python sorts so many sooner


@dataclass(frozen=True)
class Strings:
    text: bytes
    start: Ints
    end: Ints

    @classmethod
    def after_each(cls, separator: bytes, text: bytes) -> Strings:
        """What follows each occurrence of one byte, as `joined` leaves it."""
        found = (np.frombuffer(text, np.uint8) == ord(separator)).nonzero()[0]
        return cls(text, found + 1, np.append(found, len(text))[1:])

    @classmethod
    def of(cls, items: Sequence[bytes]) -> Strings:
        bounds = offsets(list(map(len, items)))
        return cls(b"".join(items), bounds[:-1], bounds[1:])

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, which: Ints | slice) -> Strings:
        return Strings(self.text, self.start[which], self.end[which])

    @property
    def sizes(self) -> Ints:
        sizes: Ints = self.end - self.start
        return sizes

    def item(self, number: int) -> bytes:
        return self.text[self.start[number] : self.end[number]]

    def tolist(self) -> list[bytes]:
        text = self.text
        return [text[a:b] for a, b in zip(self.start.tolist(), self.end.tolist(), strict=True)]

    def joined(self, separator: bytes) -> bytes:
        """All of them, each after this one byte."""
        bounds = offsets(self.sizes + 1)
        shift = self.start - 1 - bounds[:-1]
        source, joined = np.frombuffer(self.text or b"\0", np.uint8), np.empty(bounds[-1], np.uint8)
        for at in range(0, len(joined), _STEP):
            end = min(at + _STEP, len(joined))
            first, after = bounds.searchsorted(at, "right") - 1, bounds.searchsorted(end)
            places = shift[first:after].repeat(np.diff(bounds[first : after + 1].clip(at, end)))
            places += np.arange(at, end)
            source.take(places, out=joined[at:end], mode="clip")
        joined[bounds[:-1]] = ord(separator)
        return joined.tobytes()

    def sorted(self) -> tuple[Strings, Ints]:
        """The distinct ones in order, and where each given one is among them.

        Each round orders those that are still tied by their next few bytes. As an end reads like a
        NUL, the strings must all have the same number of NULs.
        """
        integers, size = Integers(self.text), self.sizes
        order, tied, depth = np.arange(len(self)), np.arange(len(self)), 0
        is_new = order == 0
        while len(tied) > _FEW:
            chosen, group = order[tied], is_new[tied].cumsum(dtype=np.uint64) - np.uint64(1)
            spare = -(-int(group[-1]).bit_length() // 8)  # bytes of the key that the group takes
            keys = integers.at(self.start[chosen] + depth, size[chosen] - depth).byteswap()
            keys = keys >> np.uint64(8 * spare) | group << np.uint64(8 * (WIDTH - spare))
            by_key = keys.argsort()
            order[tied] = chosen = chosen[by_key]
            is_new[tied] = differs = firsts(keys[by_key])
            depth += WIDTH - spare
            is_alone = differs & np.append(differs[1:], True)
            tied = tied[~is_alone & (size[chosen] >= depth)]
        rest = self[order[tied]].tolist()
        order[tied] = order[tied][sorted(range(len(rest)), key=rest.__getitem__)]
        rest.sort()
        is_new[tied] = list(map(ne, rest, [None, *rest], strict=False))
        place = np.empty(len(self), np.int32)
        place[order] = is_new.cumsum(dtype=np.int32) - 1
        return self[order[is_new]], place


class Integers:
    """Reads up to eight bytes from anywhere in a text as one little-endian integer."""

    def __init__(self, text: bytes) -> None:
        self.whole = np.ndarray(len(text) + 1, "<u8", text + bytes(WIDTH), strides=1)

    def at(self, start: Ints, size: Ints) -> Ints:
        integers: Ints = self.whole[start]
        integers &= _MASKS.take(size, mode="clip")
        return integers
