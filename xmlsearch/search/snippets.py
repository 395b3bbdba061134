"""The part of each hit's text that shows best why it is a hit."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from xmlsearch.documents.table import Flag
from xmlsearch.index import Block
from xmlsearch.index.hits import Hits, Located, Match
from xmlsearch.query.tree import Text
from xmlsearch.search import marking
from xmlsearch.search.marking import Stretch, Words

_WHOLE = 48  # words; a hit no longer than this is shown whole
_BEFORE, _AFTER = 10, 28  # words around the first match shown
_OPENING = 260  # characters shown of a hit with nothing to mark
_LONGEST = 600  # characters, however long the words are
_MOST_VALUES = 40  # shown of an element with no text
_TEXTLESS = int(Flag.TEXTLESS)


type Snippet = tuple[str, list[Stretch], bool, bool]
"""The text, its marks, and whether the hit has more before it and after it."""


def snippets(hits: Hits, located: Sequence[Located]) -> list[Snippet]:
    """Each hit's text is read first, so that all of it can be tokenized at once."""
    parts = hits.snapshot.parts
    excerpts = [_excerpt(parts[at].block, node, matches) for at, node, matches in located]
    words = iter(marking.find_words([passage for each in excerpts for passage in each.passages]))
    return [each.snippet(words, hits.sought) for each in excerpts]


def _excerpt(block: Block, node: int, matches: list[Match]) -> _Opening | _Text | _Values:
    if block.flags.data[node] & _TEXTLESS:
        values = _Values(block, node, matches)
        return values if values.passages else _Opening(block, node)
    if matches and matches[-1].start >= block.stream.text_size:
        matches = [match for match in matches if match.start < block.stream.text_size]
    return _Text(block, node, matches) if matches else _Opening(block, node)


class _Opening:
    """The start of a hit with nothing to mark."""

    passages = ()

    def __init__(self, block: Block, node: int) -> None:
        self._text = block.text(node, 16 * _OPENING)

    def snippet(self, _words: Iterator[Words], _sought: Sequence[Text]) -> Snippet:
        return _cropped(self._text, [], False, False, _OPENING)


class _Text:
    """All of a short text, or a window on a long one."""

    def __init__(self, block: Block, node: int, matches: list[Match]) -> None:
        self._matches = matches
        self._bounds = block.opening.data[node] + 1, block.closing.data[node]
        self._whole = None
        if block.length.data[node] <= _WHOLE:
            self._positions = matches[0].start, max([match.end for match in matches])
            self._whole = block.marked_text.read(*self._bounds)
        else:
            start, end, _ = _densest(matches)
            self._positions = max(start - _BEFORE, 0), max(start + _AFTER, min(end, start + 80))
        self.passages = (marking.text_passage(block, *self._positions),)

    def snippet(self, found: Iterator[Words], sought: Sequence[Text]) -> Snippet:
        (text, position, offset), starts, ends = words = next(found)
        stretches = words.marked(self._matches, sought)
        start, end = opening, closing = self._bounds[0] - offset, self._bounds[1] - offset
        if self._whole is None:
            first, after = self._positions
            start = max(opening, starts[first - position])
            end = min(closing, ends[min(after - position, len(ends)) - 1])
            marked = marking.with_marks(text, start, end, stretches)
        else:
            stretches = [(a - start, b - start) for a, b in stretches]
            marked = marking.with_marks(self._whole, 0, end - start, stretches)
        return _cropped(*marking.read_marks(marked), start > opening, end < closing, _LONGEST)


class _Values:
    """An attribute's value, or some of those in an element with no text."""

    def __init__(self, block: Block, node: int, matches: list[Match]) -> None:
        is_attribute = node >= block.elements
        inside = range(node, node + 1) if is_attribute else block.attributes(node, block.end(node))
        first = 0
        if len(inside) > _MOST_VALUES and matches and matches[0].start >= block.stream.text_size:
            value = block.stream.owners(np.array([matches[0].start]))[0]
            values = block.value[inside.start - block.elements : inside.stop - block.elements]
            first = max(int((values == value).argmax()) - 4, 0)
        shown = inside[first : first + _MOST_VALUES]
        self.passages = [marking.attribute_passage(block, attribute) for attribute in shown]
        self._matches, self._leaves_out = matches, (first > 0, shown.stop < inside.stop)

    def snippet(self, found: Iterator[Words], sought: Sequence[Text]) -> Snippet:
        marked = b" ".join(
            marking.with_marks(text, 0, len(text), words.marked(self._matches, sought))
            for words in islice(found, len(self.passages))
            for text in [words.passage.text]
        )
        return _cropped(*marking.read_marks(marked), *self._leaves_out, _LONGEST)


def _densest(matches: list[Match]) -> Match:
    """The first match that has the most different terms soon after it."""
    terms = len({match.term for match in matches})
    best, most = matches[0], 0
    if terms == 1:
        return best
    for at, match in enumerate(matches):
        near = {m.term for m in matches[at : at + _AFTER] if m.start < match.start + _AFTER}
        if len(near) > most:
            best, most = match, len(near)
        if most == terms:
            break
    return best


def _cropped(
    text: str, marks: list[Stretch], cut_before: bool, cut_after: bool, most: int
) -> Snippet:
    """At most so many characters from shortly before the first mark, cut at spaces."""
    if len(text) <= most:
        return text, marks, cut_before, cut_after
    first = marks[0][0] if marks else 0
    start = max(first - most // 6, 0)
    start = start and (text.find(" ", start, first) + 1 or start)
    end = min(start + most, len(text))
    space = text.rfind(" ", start + most // 2, end) if end < len(text) else -1
    end = space if space > 0 else end
    marks = [(a - start, min(b, end) - start) for a, b in marks if a < end]
    return text[start:end], marks, cut_before or start > 0, cut_after or end < len(text)
