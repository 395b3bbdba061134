"""Which elements are sections, and what heads each."""

from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import Ints, firsts
from xmlsearch.index import Part
from xmlsearch.search.titles import _find_headings

_FEWEST_WORDS = 50  # beside its title, for an element to be a section and not a reference
_LONGEST_HEADING = 60  # words
_HEADS = {"head", "heading", "h1", "h2", "h3", "h4", "h5", "h6"}


class Sections(NamedTuple):
    element: Ints  # ascending
    heading: Ints

    def between(self, first: int, after: int) -> "Sections":
        edges = slice(*self.element.searchsorted([first, after]).tolist())
        return Sections(self.element[edges], self.heading[edges])


def sections(part: Part) -> Sections:
    return part.derived(_find)


def _find(part: Part) -> Sections:
    block = part.block
    element, heading = _find_headings(block)
    names, name = block.kind_names
    is_head = np.array([each in _HEADS for each in names])[name[block.kind[heading]]]
    words = block.length[heading].astype(np.int64)
    kept = (is_head | (block.length[element] >= words + _FEWEST_WORDS)) & (
        words <= _LONGEST_HEADING
    )
    element, heading = element[kept], heading[kept]
    # An element has its first heading, and a heading its outermost element.
    order = np.lexsort((heading, element))
    order = order[firsts(element[order])]
    order = order[np.sort(np.unique(heading[order], return_index=True)[1])]
    return Sections(element[order], heading[order])
