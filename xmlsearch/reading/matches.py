"""A query's matches in a record, numbered in reading order."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, distinct
from xmlsearch.documents.tagpath import TagPath
from xmlsearch.index import Part, Snapshot
from xmlsearch.index.finding import Finder
from xmlsearch.index.forests import OneBlock
from xmlsearch.index.matching import match
from xmlsearch.index.occurrences import Occurrences, occurrences_in
from xmlsearch.index.selection import select
from xmlsearch.index.stream import SIGNPOST
from xmlsearch.query import tree
from xmlsearch.query.tree import Query
from xmlsearch.search import marking
from xmlsearch.search.evaluation import read_query


class Asked(NamedTuple):
    query: Query
    tag: TagPath | None

    @classmethod
    def read(cls, snapshot: Snapshot, q: str, tag: str) -> Asked:
        parsed, path, _ = read_query(snapshot, q, tag)
        return cls(parsed.query, path)


class Matches:
    """Those in one piece of an element, found without looking at any other block.

    `found` has them in order. Its `node` is the element or attribute that each is directly in or,
    for a hit with no words to mark, that hit. Those that overlap share a `number`.
    """

    def __init__(self, part: Part, top: int, asked: Asked, first_number: int = 0) -> None:
        self._block = block = part.block
        self.sought = tree.sought(asked.query)
        found = _evaluate(part, top, asked)
        in_text = (found.start < found.end) & (found.start < block.stream.text_size)
        found.node[in_text] = block.stream.owners(found.start[in_text])
        holders = block.holders(found.node)
        position = np.where(in_text, found.start, block.first_word[holders])
        run = np.where(in_text, -1, found.node)
        order = np.lexsort((found.start, run, holders * ~in_text, in_text, position))
        self.found = found.take(order)
        self.in_text: Bools = in_text[order]
        self.is_whole: Bools = self.found.start == self.found.end
        self.number = _number(self.found, run[order]) + first_number
        self.count = int(self.number[-1]) + 1 - first_number if len(order) else 0

    def offset_of(self, index: int) -> int:
        """Where in the block's text a match starts, or its element does."""
        block = self._block
        if not self.in_text[index]:
            return int(block.opening[block.holders(self.found.node[index : index + 1])[0]])
        position = int(self.found.start[index])
        [words] = marking.find_words([marking.text_passage(block, position, position + 1)])
        return words.passage.offset + words.starts[position - words.passage.position]

    def count_before(self, offset: int) -> int:
        # Only the matches since the last signpost need their exact offsets.
        near = (bisect_left(self._block.stream.signposts.data, offset) - 1) * SIGNPOST
        starts = self._block.opening[self._block.holders(self.found.node)]
        is_before = np.where(self.in_text, self.found.start < near, starts < offset)
        unsure = self.in_text & ~is_before & (self.found.start < near + SIGNPOST)
        is_before[unsure] = [
            self.offset_of(index) < offset for index in unsure.nonzero()[0].tolist()
        ]
        return len(distinct(self.number[is_before]))

    def first_in(self, node: int) -> int | None:
        """The index of the first match in a node; its own come before its descendants'."""
        block, nodes = self._block, self.found.node
        inside = nodes == node
        if not inside.any() and node < block.elements:
            inside = (block.holders(nodes) >= node) & (block.holders(nodes) < block.end(node))
        return int(inside.argmax()) if inside.any() else None


def _evaluate(part: Part, top: int, asked: Asked) -> Occurrences:
    """A hit with no words to mark is an occurrence with no length."""
    block, (query, tag) = part.block, asked
    if tag is None and not tree.leaves(query):
        return Occurrences._make(NO_INTS.copy() for _ in Occurrences._fields)
    finder = Finder(OneBlock(part, 0), tag, match)
    excludes = any(isinstance(each, tree.Not) for each in tree.walk(query))
    # With no tag the words are shared out over the record, and in a long list over its pieces.
    every_word_counts = not excludes if tag is None else select(part, tag).spans_blocks
    if every_word_counts and tree.leaves(query):
        hits = finder.nearest(finder.sites(query))
    else:
        hits = match(finder, query).nodes
    holders = block.holders(hits)
    hits = hits[(holders >= top) & (holders < block.end(top))].astype(np.int64)
    found = occurrences_in(finder, query, block, hits, None)
    wordless = np.delete(hits, found.row) if tag or finder.needed(query) else NO_INTS
    wordless = wordless[wordless != top]
    nothing = np.zeros_like(wordless)
    wholes = Occurrences(nothing, wordless, nothing, nothing, nothing)
    return Occurrences._make(map(np.concatenate, zip(found, wholes, strict=True)))


def _number(found: Occurrences, run: Ints) -> Ints:
    """A match takes the last one's number if it starts inside that, in the same text or value."""
    is_new = np.ones(len(run), np.bool_)
    is_new[1:] = run[1:] != run[:-1]
    base = is_new.cumsum() << 32
    reached = np.maximum.accumulate(base | np.maximum(found.end, found.start + 1))
    is_new[1:] |= (base | found.start)[1:] >= reached[:-1]
    return is_new.cumsum() - 1
