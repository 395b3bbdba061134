"""A record's sections, or the records on one page of a list."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import Ints, distinct
from xmlsearch.documents.table import Flag
from xmlsearch.index.containers import children
from xmlsearch.reading.headings import sections
from xmlsearch.reading.paging import Window

_MOST = 70  # of the whole record, and as many again of the page
_LONGEST = 70  # characters
_FEWEST_ELEMENTS = 150  # in a record, for its parts to be listed without headings
_MOST_PARTS = 12
_SMALLEST_PART = 5  # elements


class Entry(NamedTuple):
    text: str
    xpath: str
    depth: int
    is_here: bool  # starts on this page
    is_name: bool  # has no heading, so the text is its tag


class Outline(NamedTuple):
    entries: list[Entry]
    left_out: int


def outline(window: Window) -> Outline:
    """Where there are too many sections, the largest of the record and of the page are listed."""
    block, top = window.block, window.top
    found = sections(window.part).between(top + 1, block.end(top))
    listed = distinct(np.concatenate([found.element, _main_parts(window)]))
    is_here = (listed >= window.begun.start) & (listed < window.begun.stop)
    shown = distinct(np.concatenate([_largest(window, listed), _largest(window, listed[is_here])]))
    own = np.isin(found.element, shown)
    texts = block.texts(found.heading[own], 8 * _LONGEST)
    headings = dict(zip(found.element[own].tolist(), texts, strict=True))
    entries = _entries(window, shown, lambda node: headings.get(node, ""))
    return Outline(entries, len(listed) - len(shown))


def list_outline(window: Window, title: Callable[[int], str]) -> Outline:
    """The first entries of a list that are on this page."""
    block, inner = window.block, window.elements[1:]
    is_entry = block.flags[block.parent[inner]] & Flag.CONTAINER != 0
    listed = inner[is_entry & block.kind_visible[block.kind[inner]]]
    return Outline(_entries(window, listed[: 2 * _MOST], title), len(listed[2 * _MOST :]))


def _entries(window: Window, shown: Ints, heading: Callable[[int], str]) -> list[Entry]:
    block, entries, open_ends = window.block, [], list[int]()
    for node, end in zip(shown.tolist(), block.ends(shown).tolist(), strict=True):
        open_ends, text = [each for each in open_ends if each > node], heading(node)
        short = text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
        name, xpath = block.path(node)[-1], block.xpath(node)
        entries.append(Entry(short or name, xpath, len(open_ends), node in window.begun, not text))
        open_ends.append(end)
    return entries


def _main_parts(window: Window) -> Ints:
    """The few large children of a long record, such as its header and its body."""
    block, top = window.block, window.top
    own, size = children(block, top), block.end(top) - top
    if size < _FEWEST_ELEMENTS or len(own) > _MOST_PARTS:
        return own[:0]
    return own[block.ends(own) - own > _SMALLEST_PART]


def _largest(window: Window, elements: Ints) -> Ints:
    block = window.block
    size = block.closing[elements].astype(np.int64) - block.opening[elements]
    return elements[(-size).argsort(kind="stable")[:_MOST]]
