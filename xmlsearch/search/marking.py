"""From the positions of matched words to offsets in text, with the documents' own tokenizer."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from xmlsearch.index import Block
from xmlsearch.index.hits import Match
from xmlsearch.index.stream import SIGNPOST
from xmlsearch.query import tree
from xmlsearch.text import markers
from xmlsearch.text.folding import exact, fold
from xmlsearch.text.tokenizer import tokenize

Stretch = tuple[int, int]
_OPEN, _CLOSE = "\x03", "\x04"


class Passage(NamedTuple):
    """Text that begins at or before a word, that word's position, and the text's own offset."""

    text: bytes
    position: int
    offset: int = 0


class Words(NamedTuple):
    """A passage, and the byte ranges of its words within it."""

    passage: Passage
    starts: list[int]
    ends: list[int]

    def marked(self, matches: Iterable[Match], sought: Sequence[tree.Text]) -> list[Stretch]:
        """The byte ranges to mark in the passage, ascending and apart."""
        stretches: list[Stretch] = []
        for match in matches:
            first, after = match.start - self.passage.position, match.end - self.passage.position
            words = range(max(first, 0), min(after, len(self.starts)))
            if isinstance(sought[match.term], tree.Near):
                parts = tree.walk(sought[match.term])
                wanted = {fold(part.spelling) for part in parts if isinstance(part, tree.Word)}
                stretches += [
                    (self.starts[at], self.ends[at])
                    for at in words
                    if at in (first, after - 1) or self._folded(at) in wanted
                ]
            elif words:
                stretches.append((self.starts[words[0]], self.ends[words[-1]]))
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
    tokens = tokenize(markers.RECORD.join(passage.text for passage in passages))
    bases = [0, *accumulate(len(passage.text) + 1 for passage in passages)]
    cuts = tokens.start.searchsorted(bases).tolist()
    return [
        Words(passage, (tokens.start[a:b] - base).tolist(), (tokens.end[a:b] - base).tolist())
        for passage, base, (a, b) in zip(passages, bases, pairwise(cuts), strict=False)
    ]


def with_marks(text: bytes, start: int, end: int, stretches: Iterable[Stretch]) -> bytes:
    """A part of the text with a control byte on each side of each stretch, for `read_marks`."""
    pieces = []
    for first, after in stretches:
        first, after = max(first, start), min(after, end)
        if first < after:
            pieces += [text[start:first], _OPEN.encode(), text[first:after], _CLOSE.encode()]
            start = after
    return b"".join([*pieces, text[start:end]])


def read_marks(text: bytes) -> tuple[str, list[Stretch]]:
    """What a reader sees, and the marks as offsets in it."""
    pieces = markers.visible(text).replace(_CLOSE, _OPEN).split(_OPEN)
    ends = list(accumulate(map(len, pieces)))
    return "".join(pieces), list(zip(ends[0::2], ends[1::2], strict=False))
