"""From the positions of matched words to offsets in text, with the documents' own tokenizer."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from xmlsearch.index import Block
from xmlsearch.index.hits import Match
from xmlsearch.index.stream import SIGNPOST
from xmlsearch.query import tree
from xmlsearch.text import markers
from xmlsearch.text.folding import exact, fold
from xmlsearch.text.tokenizer import tokenize

type Stretch = tuple[int, int]
_EDGE = b"\x03"  # of a mark


class Passage(NamedTuple):
    """Text that begins at or before a word, that word's position, and the text's own offset."""

    text: bytes
    position: int
    offset: int = 0


class Words(NamedTuple):
    """A passage, and the byte ranges of its words within it."""

    passage: Passage
    starts: Sequence[int]
    ends: Sequence[int]

    def marked(self, matches: Iterable[Match], sought: Sequence[tree.Text]) -> list[Stretch]:
        """The byte ranges to mark in the passage, ascending and apart."""
        (_, position, _), starts, ends = self
        stretches: list[Stretch] = []
        size = len(starts)
        for start, end, term in matches:
            first, after = start - position, end - position
            low, high = first if first > 0 else 0, after if after < size else size
            if low >= high:
                continue
            if isinstance(sought[term], tree.Near):
                parts = tree.walk(sought[term])
                wanted = {fold(part.spelling) for part in parts if isinstance(part, tree.Word)}
                stretches += [
                    (starts[at], ends[at])
                    for at in range(low, high)
                    if at in (first, after - 1) or self._folded(at) in wanted
                ]
            else:
                stretches.append((starts[low], ends[high - 1]))
        if len(stretches) < 2:
            return stretches
        merged: list[Stretch] = []
        for start, end in sorted(stretches):
            if merged and start < merged[-1][1]:
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            else:
                merged.append((start, end))
        return merged

    def _folded(self, at: int) -> str:
        return fold(exact(self.passage.text[self.starts[at] : self.ends[at]].decode()))


def text_passage(block: Block, first: int, after: int) -> Passage:
    """The marked text that has these positions in it, from one signpost to another."""
    signposts = block.stream.signposts.data
    before = max(first, 0) // SIGNPOST
    end = signposts[min(-(-after // SIGNPOST), len(signposts) - 1)]
    return Passage(
        block.marked_text.read(signposts[before], end), before * SIGNPOST, signposts[before]
    )


def attribute_passage(block: Block, attribute: int) -> Passage:
    return value_passage(block, block.value.data[attribute - block.elements])


def value_passage(block: Block, value: int) -> Passage:
    return Passage(block.reader.attribute_values.term(value), block.stream.value_starts.data[value])


def find_words(passages: Sequence[Passage]) -> list[Words]:
    """Tokenizes the passages in one go, which costs little more than one alone."""
    texts = [passage.text for passage in passages]
    tokens = tokenize(markers.RECORD.join(texts))
    bases = np.array([0, *accumulate([len(text) + 1 for text in texts])])
    cuts = tokens.start.searchsorted(bases)
    base = bases[:-1].repeat(cuts[1:] - cuts[:-1])
    # Few of the offsets are ever read, so they stay in their arrays.
    starts, ends = (tokens.start - base).data, (tokens.end - base).data
    return [
        Words(passage, starts[a:b], ends[a:b])
        for passage, (a, b) in zip(passages, pairwise(cuts.tolist()), strict=True)
    ]


def with_marks(text: bytes, start: int, end: int, stretches: Iterable[Stretch]) -> bytes:
    """A part of the text with a control byte on each side of each stretch, for `read_marks`."""
    pieces = []
    for first, after in stretches:
        first, after = first if first > start else start, after if after < end else end
        if first < after:
            pieces += [text[start:first], text[first:after]]
            start = after
    pieces.append(text[start:end])
    return _EDGE.join(pieces)


def read_marks(text: bytes) -> tuple[str, list[Stretch]]:
    """What a reader sees, and the marks as offsets in it."""
    pieces = markers.visible(text).split(_EDGE.decode())
    ends = accumulate(map(len, pieces))
    return "".join(pieces), list(zip(ends, ends, strict=False))
