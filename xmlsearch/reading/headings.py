"""Which elements are sections, and what heads each."""

from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import Bools, Ints, firsts
from xmlsearch.index import Part
from xmlsearch.search.titles import find_headings

_FEWEST_WORDS = 50  # beside its title, for an element to be a section and not a reference
_LONGEST_HEADING = 60  # words
PARAGRAPHS = {"p", "para", "simpara", "paragraph", "ab", "li"}
_HEADS = {"head", "heading", "h1", "h2", "h3", "h4", "h5", "h6"}


class Sections(NamedTuple):
    element: Ints  # ascending
    heading: Ints

    def between(self, first: int, after: int) -> Sections:
        edges = slice(*self.element.searchsorted([first, after]).tolist())
        return Sections(self.element[edges], self.heading[edges])


def sections(part: Part) -> Sections:
    return part.derived(_find)


def _find(part: Part) -> Sections:
    block = part.block
    element, heading = find_headings(block)
    names, name = block.kind_names

    def named(nodes: Ints, wanted: set[str]) -> Bools:
        return np.array([each in wanted for each in names])[name[block.kind[nodes]]]

    words, following = block.length[heading].astype(np.int64), block.ends(heading)
    following = following.clip(max=block.elements - 1)
    opens_prose = named(following, PARAGRAPHS) & (block.parent[following] == element)
    kept = named(heading, _HEADS) | opens_prose | (block.length[element] >= words + _FEWEST_WORDS)
    kept &= words <= _LONGEST_HEADING
    element, heading = element[kept], heading[kept]
    # An element has its first heading, and a heading its outermost element.
    order = np.lexsort((heading, element))
    order = order[firsts(element[order])]
    order = order[np.sort(np.unique(heading[order], return_index=True)[1])]
    return Sections(element[order], heading[order])
