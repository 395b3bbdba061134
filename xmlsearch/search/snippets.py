"""The part of each hit's text that shows best why it is a hit."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from xmlsearch.documents.table import Flag
from xmlsearch.index import Block
from xmlsearch.index.hits import Hits, Located, Match
from xmlsearch.query.tree import Text
from xmlsearch.search import marking
from xmlsearch.search.marking import Passage, Stretch, Words

_WHOLE = 48  # words; a hit no longer than this is shown whole
_BEFORE, _AFTER = 10, 28  # words around the first match shown
_OPENING = 260  # characters shown of a hit with nothing to mark
_LONGEST = 600  # characters, however long the words are
_MOST_VALUES = 40  # shown of an element with no text


class Snippet(NamedTuple):
    text: str
    marks: list[Stretch]
    cut_before: bool
    cut_after: bool


class _Plan(NamedTuple):
    block: Block
    node: int
    matches: list[Match]
    passages: list[Passage]
    window: Stretch | None = None  # positions, where a text is not shown whole
    leaves_out: tuple[bool, bool] = (False, False)  # values before and after those shown


def snippets(hits: Hits, located: Sequence[Located]) -> Iterator[Snippet]:
    plans = [_plan(hits.snapshot.parts[hit.part].block, hit) for hit in located]
    words = iter(marking.find_words([passage for plan in plans for passage in plan.passages]))
    for plan in plans:
        own = list(islice(words, len(plan.passages)))
        if not own:
            text = plan.block.text(plan.node, 16 * _OPENING)
            yield _cropped(Snippet(text, [], False, False), _OPENING)
        elif plan.block.flags.data[plan.node] & Flag.TEXTLESS:
            yield _cropped(_of_values(plan, own, hits.sought), _LONGEST)
        else:
            yield _cropped(_of_text(plan, own[0], hits.sought), _LONGEST)


def _plan(block: Block, hit: Located) -> _Plan:
    matches = hit.matches
    if block.flags.data[hit.node] & Flag.TEXTLESS:
        return _plan_values(block, hit.node, matches)
    matches = [match for match in matches if match.start < block.stream.text_size]
    if not matches:
        return _Plan(block, hit.node, [], [])
    if block.length.data[hit.node] <= _WHOLE:
        passage = marking.text_passage(block, matches[0].start, max(m.end for m in matches))
        return _Plan(block, hit.node, matches, [passage])
    first = _densest(matches)
    window = (
        max(first.start - _BEFORE, 0),
        max(first.start + _AFTER, min(first.end, first.start + 80)),
    )
    return _Plan(block, hit.node, matches, [marking.text_passage(block, *window)], window)


def _plan_values(block: Block, node: int, matches: list[Match]) -> _Plan:
    inside = (
        range(node, node + 1) if node >= block.elements else block.attributes(node, block.end(node))
    )
    first = 0
    if len(inside) > _MOST_VALUES and matches and matches[0].start >= block.stream.text_size:
        value = block.stream.owners(np.array([matches[0].start]))[0]
        values = block.value[inside.start - block.elements : inside.stop - block.elements]
        first = max(int((values == value).argmax()) - 4, 0)
    shown = inside[first : first + _MOST_VALUES]
    passages = [marking.attribute_passage(block, attribute) for attribute in shown]
    return _Plan(block, node, matches, passages, None, (first > 0, shown.stop < inside.stop))


def _densest(matches: list[Match]) -> Match:
    """The first match that has the most different terms soon after it."""
    terms = len({match.term for match in matches})
    best, most = matches[0], 0
    for at, match in enumerate(matches):
        near = {m.term for m in matches[at : at + _AFTER] if m.start < match.start + _AFTER}
        if len(near) > most:
            best, most = match, len(near)
        if most == terms:
            break
    return best


def _of_text(plan: _Plan, words: Words, sought: Sequence[Text]) -> Snippet:
    block, (_, position, offset) = plan.block, words.passage
    start, end = opening, closing = block.opening.data[plan.node] + 1, block.closing.data[plan.node]
    if plan.window:
        first, after = (edge - position for edge in plan.window)
        start = max(opening, offset + words.starts[first])
        end = min(closing, offset + words.ends[min(after, len(words.ends)) - 1])
    stretches = [
        (a + offset - start, b + offset - start) for a, b in words.marked(plan.matches, sought)
    ]
    marked = marking.with_marks(block.marked_text.read(start, end), 0, end - start, stretches)
    return Snippet(*marking.read_marks(marked), start > opening, end < closing)


def _of_values(plan: _Plan, values: list[Words], sought: Sequence[Text]) -> Snippet:
    marked = b" ".join(
        marking.with_marks(text, 0, len(text), words.marked(plan.matches, sought))
        for words in values
        for text in [words.passage.text]
    )
    return Snippet(*marking.read_marks(marked), *plan.leaves_out)


def _cropped(snippet: Snippet, most: int) -> Snippet:
    """At most so many characters from shortly before the first mark, cut at spaces."""
    text, marks = snippet.text, snippet.marks
    if len(text) <= most:
        return snippet
    first = marks[0][0] if marks else 0
    start = max(first - most // 6, 0)
    start = start and (text.find(" ", start, first) + 1 or start)
    end = min(start + most, len(text))
    space = text.rfind(" ", start + most // 2, end) if end < len(text) else -1
    end = space if space > 0 else end
    marks = [(a - start, min(b, end) - start) for a, b in marks if a < end]
    return Snippet(
        text[start:end],
        marks,
        snippet.cut_before or start > 0,
        snippet.cut_after or end < len(text),
    )
