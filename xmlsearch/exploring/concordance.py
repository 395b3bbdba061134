"""Keyword in context: a line for each match in the hits, and counts for each matched spelling."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Ints, Numbering, among
from xmlsearch.index import Block
from xmlsearch.index.terms import folded_and_spelling, forms
from xmlsearch.query import tree
from xmlsearch.query.words import read_words
from xmlsearch.search import marking
from xmlsearch.search.evaluation import Search
from xmlsearch.search.result import Hit
from xmlsearch.text import markers
from xmlsearch.text.tokenizer import SPACE, TOUCHING

_CONTEXT_WORDS = 32  # read on each side; in some scripts each character is one
_CONTEXT_CHARACTERS = 80
_SIZE_BITS = 16


@dataclass
class Line:
    before: str
    match: str
    after: str
    hit: Hit


@dataclass
class Spelling:
    text: str
    count: int


class _Matches(NamedTuple):
    hit: Ints
    part: Ints
    start: Ints
    end: Ints
    spelling: Ints


class Concordance:
    """With a `spelling`, the lines are only those that have it; the counts are still of all."""

    def __init__(self, search: Search, spelling: str = "") -> None:
        self._search, numbering = search, Numbering[str]()
        columns = [_Matches(*[NO_INTS] * 5)]
        for part, found in search.hits.occurrences():
            if search.chosen is not None:
                found = found.take(among(found.row, search.chosen))
            hit, start, end = found.row, found.start, found.end
            block = search.snapshot.parts[part].block
            texts, which = _spellings(block, search.hits.sought, start, end)
            columns.append(
                _Matches(hit, np.full(len(hit), part), start, end, numbering(texts)[which])
            )
        self._matches = _Matches(*map(np.concatenate, zip(*columns, strict=True)))
        counts = np.bincount(self._matches.spelling, minlength=len(numbering.items)).tolist()
        spelt = [Spelling(*pair) for pair in zip(numbering.items, counts, strict=True) if pair[1]]
        self.spellings = sorted(spelt, key=lambda each: (-each.count, each.text))
        if spelling:
            keep = self._matches.spelling == numbering.of(spelling)
            self._matches = _Matches(*(column[keep] for column in self._matches))
        self.total = len(self._matches.hit)

    def lines(self, offset: int, limit: int, rank: Ints | None = None) -> list[Line]:
        """In the order of the text, or of each hit's `rank`."""
        shown: Ints | slice = slice(offset, offset + limit)
        if rank is not None:
            shown = rank[self._matches.hit].argsort(kind="stable")[shown]
        hit, part, start, end, _ = (column[shown].tolist() for column in self._matches)
        blocks = [self._search.snapshot.parts[number].block for number in part]
        passages = marking.find_words(list(map(_passage, blocks, start, end, strict=True)))
        distinct = list(dict.fromkeys(hit))
        hits = dict(zip(distinct, self._search.show(distinct), strict=True))
        return list(map(_line, passages, start, end, map(hits.__getitem__, hit), strict=True))


def _spellings(
    block: Block, sought: list[tree.Text], start: Ints, end: Ints
) -> tuple[list[str], Ints]:
    """The distinct spellings of these ranges, and each one's. All are read a word at a time."""
    keys, terms = _sought_words(block, sought)
    texts, which = [""], np.zeros(len(start), np.int64)
    going, at, term_at = np.arange(len(start)), start, block.reader.keywords.term
    while len(going):
        # The longest word that starts here: one joined across markup covers several positions.
        room = np.minimum(end[going] - at, (1 << _SIZE_BITS) - 1)
        found = keys.searchsorted(at << _SIZE_BITS | room, "right") - 1
        is_sought = keys[found] >> _SIZE_BITS == at
        is_spaced = (block.stream.gaps(at) != TOUCHING) & (at > start[going])
        step = which[going] << 32 | np.where(is_sought, terms[found] + 1, 0) << 1 | is_spaced
        steps, numbers = np.unique(step, return_inverse=True)
        which[going] = numbers + len(texts)
        for each in steps.tolist():
            before, term, space = texts[each >> 32], (each & 0xFFFFFFFF) >> 1, " " * (each & 1)
            if term:
                word = folded_and_spelling(term_at(term - 1))[1]
                texts.append(before + ("" if _run_on(before, word) else space) + word)
            else:  # another word, among those of a proximity search
                texts.append(before.removesuffix(" …") + " …")
        at = at + np.where(is_sought, keys[found] & ((1 << _SIZE_BITS) - 1), 1)
        going, at = going[at < end[going]], at[at < end[going]]
    return texts, which


def _run_on(before: str, word: str) -> bool:
    """In a script without spaces, a line break inside a word does not make another spelling."""
    return any(gap == SPACE for _, gap in read_words(before[-1:] + word[0], "exact"))


def _sought_words(block: Block, sought: list[tree.Text]) -> tuple[Ints, Ints]:
    """Where the query's words are, as sorted keys of position and size, and which term each is."""
    numbers: set[int] = set()
    for term in {part for text in sought for part in tree.walk(text)}:
        if isinstance(term, tree.Term):
            own, loose = forms(block, term)
            numbers.update(own, *loose.values())
    keywords, terms = block.reader.keywords, np.array(sorted(numbers), np.int64)
    start = keywords.values(terms).astype(np.int64)
    end, joined = start + 1, start >= block.stream.size
    start[joined], end[joined] = block.stream.joined(start[joined])
    keys = start << _SIZE_BITS | np.minimum(end - start, (1 << _SIZE_BITS) - 1)
    order = keys.argsort(kind="stable")
    return keys[order], terms.repeat(keywords.sizes(terms))[order]


def _passage(block: Block, start: int, end: int) -> marking.Passage:
    stream = block.stream
    if start < stream.text_size:
        return marking.text_passage(block, start - _CONTEXT_WORDS, end + _CONTEXT_WORDS)
    return marking.value_passage(block, int(stream.owners(np.array([start]))[0]))


def _line(words: marking.Words, start: int, end: int, hit: Hit) -> Line:
    text, position, _ = words.passage
    first, after = words.starts[start - position], words.ends[end - 1 - position]
    # The neighbouring record is no context, and may be a deleted one.
    opening, closing = text.rfind(markers.RECORD, 0, first) + 1, text.find(markers.RECORD, after)
    marked = marking.with_marks(
        text, opening, len(text) if closing < 0 else closing, [(first, after)]
    )
    plain, [(first, after)] = marking.read_marks(marked)
    return Line(
        plain[max(first - _CONTEXT_CHARACTERS, 0) : first],
        plain[first:after],
        plain[after : after + _CONTEXT_CHARACTERS],
        hit,
    )
