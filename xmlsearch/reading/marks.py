"""A window's texts and attribute values as HTML, with the matches marked."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import Ints
from xmlsearch.index.hits import Match
from xmlsearch.index.markup import escape_text, escape_value
from xmlsearch.index.stream import SIGNPOST
from xmlsearch.reading.matches import Matches
from xmlsearch.reading.paging import Window
from xmlsearch.search import marking
from xmlsearch.search.marking import Words
from xmlsearch.text import markers

_MARKER = re.compile(markers.ANY_MARKER.pattern.decode())
_BLANK_MARK = re.compile(rb"<mark>(\s*)</mark>")
_DROPPED = 5


class Attribute(NamedTuple):
    node: int
    name: str  # with its prefix
    value: str
    html: str
    is_marked: bool


class Marks:
    """Each match carries its number, counted from 1. The page's anchor is on the current one."""

    def __init__(self, window: Window, matches: Matches, current: int | None, focus: int | None):
        self._window, self._matches, self._current = window, matches, current
        block, found = window.block, matches.found
        self._focus = focus
        self._anchor = None if focus is None or current is not None else self._holder(focus)
        on_page = ~matches.in_text & np.isin(block.holders(found.node), window.elements)
        is_whole = matches.is_whole
        chosen = on_page & is_whole
        self._wholes = dict(
            zip(found.node[chosen].tolist(), matches.number[chosen].tolist(), strict=True)
        )
        self._values = self._mark_values((on_page & ~is_whole).nonzero()[0])

    def _holder(self, node: int) -> int:
        block = self._window.block
        return node if node < block.elements else int(block.parent[node])

    def elements(self) -> dict[int, str]:
        """More HTML attributes, for the elements that are a match or were asked for."""
        block = self._window.block
        said = {
            node: self._numbered(number)
            for node, number in self._wholes.items()
            if node < block.elements
        }
        if self._focus is not None and (node := self._holder(self._focus)) != self._window.top:
            said[node] = said.get(node, "") + " data-focus" + ' id="hit"' * (node == self._anchor)
        return said

    def texts(self, *, as_read: bool) -> list[str]:
        """Cut at the markers.

        With `as_read`, words are parted and joined as a search reads them: with a space at each
        break, and without the hyphen and space around a `break="no"`.
        """
        window = self._window
        raw = window.block.marked_text.read(window.start, window.end)
        if as_read and markers.GLUE in raw:
            before = np.frombuffer(raw, np.uint8)
            after = np.frombuffer(markers.unglue(raw), np.uint8).copy()
            after[(before != after) & ~np.isin(before, list(markers.GLUE + markers.BREAK))] = (
                _DROPPED
            )
            raw = after.tobytes()
        html = self._with_marks(raw, self._in_text())
        if as_read:
            html = html.replace(bytes([_DROPPED]), b"").replace(markers.BREAK, b" " + markers.BREAK)
        return _MARKER.split(html.decode(errors="replace"))

    def attributes(self) -> list[list[Attribute]]:
        """Per element of the window."""
        window, block = self._window, self._window.block
        runs = [*map(block.attributes, window.resumed)]
        runs.append(block.attributes(window.begun.start, window.begun.stop))
        nodes = np.concatenate([np.arange(run.start, run.stop) for run in runs])
        numbers = block.value[nodes - block.elements].tolist()
        term, kinds = block.reader.attribute_values.term, block.kinds
        values = {number: term(number).decode() for number in set(numbers)}
        escaped = {number: escape_value(value) for number, value in values.items()}
        listed: list[list[Attribute]] = [[] for _ in window.elements]
        owners = window.elements.searchsorted(block.parent[nodes]).tolist()
        special = self._values.keys() | self._wholes.keys() | {self._focus}
        for node, owner, kind, number in zip(
            nodes.tolist(), owners, block.kind[nodes].tolist(), numbers, strict=True
        ):
            html, is_marked = escaped[number], node in special
            if is_marked and node in self._wholes:
                html = f"<mark{self._numbered(self._wholes[node])}>{html}</mark>"
            elif is_marked:
                html = self._values.get(node, html)
            listed[owner].append(
                Attribute(node, kinds[kind].name[1:], values[number], html, is_marked)
            )
        return listed

    def _numbered(self, number: int) -> str:
        return f' data-match="{number + 1}"' + ' id="hit"' * (number == self._current)

    def _in_text(self) -> list[tuple[int, int, int | None]]:
        window, matches = self._window, self._matches
        signposts, found = window.block.stream.signposts, matches.found
        low, high = np.searchsorted(
            signposts, np.array([window.start, window.end], signposts.dtype)
        )
        low, high = max(int(low) - 1, 0) * SIGNPOST, int(high) * SIGNPOST
        near = (matches.in_text & (found.end > low) & (found.start < high)).nonzero()[0]
        if not len(near):
            return []
        first, after = max(low, found.start[near].min()), min(high, found.end[near].max())
        [words] = marking.find_words([marking.text_passage(window.block, int(first), int(after))])
        shift, size = words.passage.offset - window.start, window.end - window.start
        return [
            (max(a + shift, 0), min(b + shift, size), number if a + shift >= 0 else None)
            for a, b, number in self._stretches(words, near)
            if b + shift > 0 and a + shift < size
        ]

    def _mark_values(self, chosen: Ints) -> dict[int, str]:
        by_node: dict[int, list[int]] = {}
        for index, node in zip(
            chosen.tolist(), self._matches.found.node[chosen].tolist(), strict=True
        ):
            by_node.setdefault(node, []).append(index)
        passages = [marking.attribute_passage(self._window.block, node) for node in by_node]
        return {
            node: self._with_marks(
                words.passage.text, self._stretches(words, np.array(own))
            ).decode()
            for (node, own), words in zip(
                by_node.items(), marking.find_words(passages), strict=True
            )
        }

    def _stretches(self, words: Words, chosen: Ints) -> list[tuple[int, int, int | None]]:
        """Byte ranges in a passage; the first of each match has its number."""
        found, numbers = self._matches.found.take(chosen), self._matches.number[chosen].tolist()
        firsts = dict(zip(numbers[::-1], found.start[::-1].tolist(), strict=True))
        base, starts = words.passage.position, words.starts
        begins = {starts[at - base]: n for n, at in firsts.items() if 0 <= at - base < len(starts)}
        spans = set(
            map(Match, found.start.tolist(), found.end.tolist(), found.term.tolist(), strict=True)
        )
        stretches = words.marked(spans, self._matches.sought)
        return [(a, b, begins.get(a)) for a, b in stretches]

    def _with_marks(self, raw: bytes, stretches: Iterable[tuple[int, int, int | None]]) -> bytes:
        """A mark that runs over a tag is closed before it and opened again after it."""
        html, at = [], 0
        for start, end, number in stretches:
            inside = markers.ANY_MARKER.sub(rb"</mark>\g<0><mark>", escape_text(raw[start:end]))
            opening = "<mark>" if number is None else f"<mark{self._numbered(number)}>"
            marked = _BLANK_MARK.sub(rb"\1", opening.encode() + inside + b"</mark>")
            html += [escape_text(raw[at:start]), marked]
            at = end
        return b"".join([*html, escape_text(raw[at:])])
