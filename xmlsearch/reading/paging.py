"""Cuts an element into pages of about equal work, at the shallowest tag near each cut."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from xmlsearch.arrays import Ints
from xmlsearch.documents.table import Flag
from xmlsearch.index import Block, Part
from xmlsearch.index.containers import continuing
from xmlsearch.index.markup import notes
from xmlsearch.reading.location import Location

# In bytes of text. A page weighs between a half and one and a half of PAGE_WEIGHT.
PAGE_WEIGHT = 240_000
_ELEMENT_WEIGHT, _ATTRIBUTE_WEIGHT = 70, 25
_SPACE = re.compile(rb"[ \n]")
_CONTINUATION_BYTES = range(0x80, 0xC0)


@dataclass(frozen=True)
class Window:
    """A range of a block's marked text, inside one element."""

    part: Part
    top: int
    start: int
    end: int
    unfinished: frozenset[int]  # the containers that go on in a later piece

    @property
    def block(self) -> Block:
        return self.part.block

    @cached_property
    def begun(self) -> range:
        """The elements that start in it."""
        opening = self.block.opening.data
        return range(bisect_left(opening, self.start), bisect_left(opening, self.end))

    @cached_property
    def resumed(self) -> list[int]:
        """The elements that are open where it starts, outermost first."""
        closing = self.block.closing.data
        before = self.block.ancestors(self.begun.start - 1)
        return [node for node in before if node >= self.top and closing[node] >= self.start]

    @cached_property
    def elements(self) -> Ints:
        """Every element that has a part in it, ascending."""
        return np.array([*self.resumed, *self.begun], np.int64)

    @cached_property
    def cut_before(self) -> set[int]:
        """The indexes in `elements` of those that began on an earlier page."""
        repeated = np.flatnonzero(self.block.flags[self.elements] & Flag.REPEATED)
        return {*range(len(self.resumed)), *repeated.tolist()}

    @cached_property
    def cut_after(self) -> set[int]:
        goes_on = self.block.closing[self.elements].astype(np.int64) >= self.end
        return set(np.flatnonzero(goes_on | np.isin(self.elements, [*self.unfinished])).tolist())

    @cached_property
    def steps(self) -> list[str]:
        """Per element, the last step of its XPath."""
        paths, kinds = self.block.paths, self.block.kind[self.elements].tolist()
        ordinals = self.block.ordinal[self.elements].tolist()
        return [f"{paths[kind][-1]}[{n}]" for kind, n in zip(kinds, ordinals, strict=True)]

    @cached_property
    def notes(self) -> dict[int, dict[str, str]]:
        """`markup.notes`, by index in `elements`, of those that have any."""
        owners, begun = self.block.note_owner.data, self.begun
        noted = owners[bisect_left(owners, begun.start) : bisect_left(owners, begun.stop)]
        indexes = self.elements.searchsorted([*self.resumed, *set(noted)]).tolist()
        return {at: notes(self.block, int(self.elements[at])) for at in indexes}

    def walk(self, texts: list[str]) -> Iterator[tuple[int, str]]:
        """Each tag and the text after it, given the window's text as cut at its markers.

        A start tag is an index in `elements`, and an end tag that index's complement.
        """
        block, count = self.block, len(self.elements)
        # Tags outside the window come in order too: the resumed first, and the unclosed last.
        order = np.concatenate(
            [block.opening[self.elements], block.closing[self.elements]]
        ).argsort()
        tags = np.where(order < count, order, ~(order - count)).tolist()
        padded = ([""] * len(self.resumed) + texts)[1:]
        return zip(tags, padded + [""] * (len(tags) - len(padded)), strict=True)


class Pages:
    """Numbered from 0, through all the pieces of an element."""

    def __init__(self, shown: Location) -> None:
        self._snapshot = shown.snapshot
        self._places = shown.pieces
        self._pieces = [_Piece(shown.snapshot.parts[at].block, node) for at, node in shown.pieces]
        self._firsts = [0, *accumulate(piece.pages for piece in self._pieces)]
        self.count = self._firsts[-1]

    def piece_of(self, number: int) -> int:
        return bisect_right(self._firsts, number) - 1

    def window(self, number: int) -> Window:
        index = self.piece_of(number)
        (at, top), piece, own = (
            self._places[index],
            self._pieces[index],
            number - self._firsts[index],
        )
        later = continuing(self._snapshot, at).tolist() if len(self._pieces) > 1 else ()
        part = self._snapshot.parts[at]
        return Window(part, top, piece.cut(own), piece.cut(own + 1), frozenset(later))

    def holding(self, piece: int, offset: int) -> int:
        """The page that has this offset of a piece's text."""
        return self._firsts[piece] + self._pieces[piece].holding(offset)


class _Piece:
    def __init__(self, block: Block, top: int) -> None:
        self._block = block
        self._start, self._last = block.opening.data[top], block.closing.data[top]
        self._base = self._weight(self._start)
        total = self._weight(self._last) - self._base
        self.pages = max(1, round(total / PAGE_WEIGHT))
        self._share = max(total, 1) / self.pages

    def _weight(self, offset: int) -> int:
        """Of all that comes before an offset."""
        block = self._block
        elements = bisect_left(block.opening.data, offset)
        attributes = bisect_left(block.parent.data, elements, block.elements) - block.elements
        return offset + _ELEMENT_WEIGHT * elements + _ATTRIBUTE_WEIGHT * attributes

    def _offset(self, pages: float) -> int:
        inside = range(self._start + 1, self._last)
        return inside.start + bisect_left(
            inside, self._base + pages * self._share, key=self._weight
        )

    def cut(self, page: int) -> int:
        """Where a page starts."""
        if page in (0, self.pages):
            return self._last + 1 if page else self._start
        block = self._block
        low, middle, high = (self._offset(page + shift) for shift in (-0.2, 0, 0.2))
        first, after = (bisect_left(block.opening.data, edge) for edge in (low, high))
        if first == after:
            if space := _SPACE.search(block.marked_text.read(middle, high)):
                return middle + space.start()
            # Back to the start of a character: going on could pass the next cut.
            while block.marked_text.read(middle, middle + 1)[0] in _CONTINUATION_BYTES:
                middle -= 1
            return middle
        kinds, which = np.unique(block.kind[first:after], return_inverse=True)
        depth = np.array([len(block.paths[kind]) for kind in kinds.tolist()])[which]
        offsets = block.opening[first:after][depth == depth.min()].astype(np.int64)
        return int(offsets[np.abs(offsets - middle).argmin()])

    def holding(self, offset: int) -> int:
        nearest = min(round((self._weight(offset) - self._base) / self._share), self.pages)
        while nearest < self.pages and self.cut(nearest + 1) <= offset:
            nearest += 1
        while self.cut(nearest) > offset:
            nearest -= 1
        return nearest
