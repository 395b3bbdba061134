"""Where something occurs in a block, kept so that it can be counted in any node by bisection.

The occurrences of a common word are never visited one by one unless they are themselves the answer.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, ranges
from xmlsearch.documents.table import Flag
from xmlsearch.index.block import Block


class Spans(NamedTuple):
    """Ranges of positions, each with the smallest node that holds it."""

    node: Ints
    start: Ints
    end: Ints

    def take(self, chosen: Ints | Bools | slice) -> "Spans":
        return Spans(self.node[chosen], self.start[chosen], self.end[chosen])


NO_SPANS = Spans(NO_INTS, NO_INTS, NO_INTS)
NO_POSITIONS = NO_INTS.astype(np.uint32)


def joined(parts: Sequence[Spans]) -> Spans:
    parts = [part for part in parts if len(part.node)]
    if len(parts) < 2:
        return parts[0] if parts else NO_SPANS
    return Spans(*map(np.concatenate, zip(*parts, strict=True)))


class Crossings(NamedTuple):
    """The occurrences that run over a tag: the node of each, and the owner of each of its words."""

    node: Ints
    which: Ints
    owner: Ints


class Rows:
    """Some nodes of a block to count in."""

    def __init__(self, block: Block, nodes: Ints, textless: Bools | None = None) -> None:
        self.block, self.nodes = block, nodes
        self.has_text = block.flags.take(nodes) & Flag.TEXTLESS == 0
        # A container that has text in another block has none to be searched by its values.
        self.textless = ~self.has_text if textless is None else textless

    @cached_property
    def positions(self) -> tuple[Ints, Ints]:
        first = self.block.first_word.take(self.nodes, mode="clip")
        return first, first + self.block.word_counts(self.nodes) * self.has_text

    @cached_property
    def offsets(self) -> tuple[Ints, Ints]:
        """Of each one's tags in the text, between which those of its descendants lie."""
        is_element = self.nodes < self.block.elements
        tags = self.block.opening, self.block.closing
        opening, closing = (column.take(self.nodes, mode="clip") * is_element for column in tags)
        return opening, closing


class Sites:
    """Single words of the text as ascending positions, and everything else as spans by node.

    With `whole_nodes`, what occurs is the nodes themselves. An attribute then counts for any
    element around it, whereas a word of its value counts only for one that has no text.
    """

    def __init__(
        self, block: Block, plain: Ints, spans: Spans = NO_SPANS, *, whole_nodes: bool = False
    ) -> None:
        if len(spans.node) > 1 and not whole_nodes:
            spans = spans.take(spans.node.argsort(kind="stable"))
        self.block, self.plain, self.spans, self.whole_nodes = block, plain, spans, whole_nodes
        self.size = len(plain) + len(spans.node)
        self._in_text = int(spans.node.searchsorted(block.elements)) if len(spans.node) else 0

    def sources(self) -> tuple[Ints, Ints]:
        """The node of each occurrence: of those that count anywhere, and of the words of values."""
        split = len(self.spans.node) if self.whole_nodes else self._in_text
        anywhere = self.spans.node[:split]
        if len(self.plain):
            owners = self.block.stream.owners(self.plain.astype(np.int64))
            anywhere = np.concatenate([owners, anywhere]) if split else owners
        return anywhere, self.spans.node[split:]

    def starts(self) -> Ints:
        """Of the occurrences in the text, ascending."""
        if not self._in_text:
            return self.plain
        return np.sort(np.append(self.plain, self.spans.start[: self._in_text].astype(np.uint32)))

    @cached_property
    def crossings(self) -> Crossings | None:
        if self.whole_nodes or not self._in_text:
            return None
        stream, (node, start, end) = self.block.stream, self.spans.take(slice(self._in_text))
        crossing = (stream.runs(start) != stream.runs(end - 1)).nonzero()[0]
        if not len(crossing):
            return None
        sizes = end[crossing] - start[crossing]
        owners = stream.owners(ranges(start[crossing], sizes))
        return Crossings(node[crossing], np.arange(len(crossing)).repeat(sizes), owners)

    def count_in(self, rows: Rows) -> Ints:
        counts = np.zeros(len(rows.nodes), np.int64)
        if len(self.plain):
            first, after = rows.positions
            counts = self.plain.searchsorted(after) - self.plain.searchsorted(first)
        for chosen, first, after in self._span_ranges(rows):
            counts[chosen] += after - first
        return counts

    def spans_in(self, rows: Rows, most: int | None) -> tuple[Ints, Spans]:
        """The first occurrences in each row, and the row of each. A single word's node is -1."""
        numbers = np.arange(len(rows.nodes))
        which, parts = [NO_INTS], []

        def listed(chosen: Ints | slice, first: Ints, after: Ints) -> Ints:
            sizes = after - first if most is None else np.minimum(after - first, most)
            which.append(numbers[chosen].repeat(sizes))
            return ranges(first, sizes)

        if len(self.plain):
            bounds = map(self.plain.searchsorted, rows.positions)
            start = self.plain.take(listed(slice(None), *bounds)).astype(np.int64)
            parts.append(Spans(np.full(len(start), -1), start, start + 1))
        parts += [self.spans.take(listed(*each)) for each in self._span_ranges(rows)]
        return np.concatenate(which), joined(parts)

    def _span_ranges(self, rows: Rows) -> list[tuple[Ints | slice, Ints, Ints]]:
        """For some of the rows, where their spans start and end: in the text, then in values."""
        found: list[tuple[Ints | slice, Ints, Ints]] = []
        split, nodes = self._in_text, self.spans.node
        if split:
            opening, closing = map(self._openings[:split].searchsorted, rows.offsets)
            found.append((slice(None), opening, closing))
        chosen = (rows.textless | self.whole_nodes).nonzero()[0] if split < len(nodes) else NO_INTS
        if len(chosen):
            own, openings = rows.nodes[chosen], self._openings[split:]
            first, after = (openings.searchsorted(edge[chosen]) + split for edge in rows.offsets)
            attributes = (own >= self.block.elements).nonzero()[0]
            first[attributes] = nodes.searchsorted(own[attributes])
            after[attributes] = nodes.searchsorted(own[attributes], "right")
            found.append((chosen, first, after))
        return found

    @cached_property
    def _openings(self) -> Ints:
        return self.block.opening.take(self.block.holders(self.spans.node))


def of_nodes(block: Block, nodes: Ints) -> Sites:
    """For ascending nodes that occur as wholes."""
    return Sites(block, NO_POSITIONS, Spans(nodes, nodes, nodes), whole_nodes=True)
