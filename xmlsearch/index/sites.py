"""Where something occurs in a block, kept so that it can be counted in any node by bisection.

The occurrences of a common word are never visited one by one unless they are themselves the answer.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, merged, ranges
from xmlsearch.documents.table import Flag
from xmlsearch.index.bitmaps import count_before
from xmlsearch.index.block import Block


class Spans(NamedTuple):
    """Ranges of positions, each with the smallest node that holds it."""

    node: Ints
    start: Ints
    end: Ints

    def take(self, chosen: Ints | Bools | slice) -> Spans:
        return Spans(self.node[chosen], self.start[chosen], self.end[chosen])

    def ordered_by_node(self) -> Spans:
        return self.take(self.node.argsort(kind="stable")) if len(self.node) > 1 else self


NO_SPANS = Spans(NO_INTS, NO_INTS, NO_INTS)
_ALL = slice(None)
NO_POSITIONS = NO_INTS.astype(np.uint32)


def joined(parts: Sequence[Spans]) -> Spans:
    parts = [part for part in parts if len(part.node)]
    if len(parts) < 2:
        return parts[0] if parts else NO_SPANS
    return Spans(*map(np.concatenate, zip(*parts, strict=True)))


class InValues(NamedTuple):
    """Ranges of positions in attribute values, and any kinds of attribute that alone count."""

    start: Ints
    end: Ints
    kinds: Bools | None

    def uses(self, block: Block) -> int:
        if self.kinds is not None:
            return len(self.in_attributes(block).node)
        return block.reader.attribute_values.count(block.stream.owners(self.start))

    def in_attributes(self, block: Block) -> Spans:
        """A value is indexed once; an occurrence in it counts for each attribute that has it."""
        uses, nodes = block.reader.attribute_values.each(block.stream.owners(self.start))
        spans = Spans(nodes.astype(np.int64), self.start.repeat(uses), self.end.repeat(uses))
        if len(block.spanning):
            spans = spans.take(block.flags.take(spans.node) & Flag.REPEATED == 0)
        if self.kinds is not None:
            spans = spans.take(self.kinds.take(block.kind.take(spans.node)))
        return spans


class Rows:
    """Some nodes of a block to count in. `edges` has their first words, and the next after them."""

    def __init__(self, block: Block, nodes: Ints, textless: Bools | None = None) -> None:
        self.block, self.nodes = block, nodes
        without_text = (block.flags.take(nodes) & Flag.TEXTLESS).nonzero()[0]
        words = block.word_counts(nodes)
        words[without_text] = 0
        self.edges = np.empty((2, len(nodes)), np.uint32)
        self.first = block.first_word.take(nodes, mode="clip", out=self.edges[0])
        self.after = np.add(self.first, words, out=self.edges[1])
        # A container that has text in another block has none to be searched by its values.
        self.textless = without_text if textless is None else textless.nonzero()[0]


class _Listed(NamedTuple):
    """Some of the rows, and where among the spans those in each start and end."""

    spans: Spans
    rows: Ints | slice
    first: Ints
    after: Ints


class Sites:
    """Single words of the text as ascending positions, and everything else as spans.

    `crossing` are those of the text's spans that run over a tag.
    """

    def __init__(
        self,
        block: Block,
        plain: Ints,
        spans: Spans = NO_SPANS,
        crossing: Spans = NO_SPANS,
        values: Sequence[InValues] = (),
    ) -> None:
        self.block, self.plain, self.spans = block, plain, spans
        self.crossing, self.values = crossing, values
        self.in_text = len(plain) + len(spans.node)
        self._size = None if values else self.in_text
        self._in_attributes = None if values else NO_SPANS
        self._layers: list[Spans] | None = None

    @property
    def size(self) -> int:
        if self._size is None:
            self._size = self.in_text + sum([each.uses(self.block) for each in self.values])
        return self._size

    @property
    def in_attributes(self) -> Spans:
        """By attribute. They are listed only if asked for, since rows with text never need them."""
        if self._in_attributes is None:
            parts = [each.in_attributes(self.block) for each in self.values]
            self._in_attributes = joined(parts).ordered_by_node()
        return self._in_attributes

    def sources(self) -> list[Ints]:
        """The node of each occurrence that counts for every candidate around it."""
        owners = [self.block.stream.owners(self.plain)] if len(self.plain) else []
        return [*owners, self.spans.node] if len(self.spans.node) else owners

    def starts(self, rows: Rows) -> Ints:
        """Of at least the occurrences in the rows' text, ascending."""
        listed = [e.spans.start for e in self._in_text(rows) if np.count_nonzero(e.after - e.first)]
        return merged([self.plain, *listed]) if listed else self.plain

    def count_in(self, rows: Rows) -> Ints:
        before = count_before(self.plain, rows.edges)
        counts = before[1] - before[0]
        for _, chosen, first, after in self._in_text(rows) + self._in_values(rows):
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
            before = count_before(self.plain, rows.edges)
            start = self.plain.take(listed(_ALL, before[0], before[1])).astype(np.int64)
            parts.append(Spans(np.full(len(start), -1), start, start + 1))
        for spans, chosen, first, after in self._in_text(rows) + self._in_values(rows):
            if np.count_nonzero(after - first):
                node, start, end = spans.take(listed(chosen, first, after))
                parts.append(Spans(node, start.astype(np.int64), end.astype(np.int64)))
        return np.concatenate(which), joined(parts)

    def _in_text(self, rows: Rows) -> list[_Listed]:
        if self._layers is None:
            self._layers = _in_layers(self.spans)
        found = []
        for spans in self._layers:
            first, after = (
                spans.start.searchsorted(rows.first),
                spans.end.searchsorted(rows.after, "right"),
            )
            found.append(_Listed(spans, _ALL, first, np.maximum(first, after)))
        return found

    def _in_values(self, rows: Rows) -> list[_Listed]:
        return self._in_attributes_of(rows, rows.textless) if self.values else []

    def _in_attributes_of(self, rows: Rows, chosen: Ints) -> list[_Listed]:
        if not (len(chosen) and len((spans := self.in_attributes).node)):
            return []
        block, own = self.block, rows.nodes.take(chosen)
        first, after = _inside(block, block.parent.take(spans.node).astype(np.int64), own)
        if len(attributes := (own >= block.elements).nonzero()[0]):
            own = own.take(attributes)
            first[attributes] = spans.node.searchsorted(own)
            after[attributes] = spans.node.searchsorted(own, "right")
        return [_Listed(spans, chosen, first, after)]


class WholeNodes(Sites):
    """Ascending nodes that occur as wholes.

    An attribute then counts for any element around it, whereas a word of its value counts only for
    one that has no text.
    """

    def __init__(self, block: Block, nodes: Ints) -> None:
        elements, attributes = np.split(nodes, [nodes.searchsorted(block.elements)])
        super().__init__(block, NO_POSITIONS, Spans(elements, elements, elements))
        self._size, self._in_attributes = len(nodes), Spans(attributes, attributes, attributes)

    def sources(self) -> list[Ints]:
        return [self.spans.node, self.in_attributes.node]

    def _in_text(self, rows: Rows) -> list[_Listed]:
        return [_Listed(self.spans, _ALL, *_inside(self.block, self.spans.node, rows.nodes))]

    def _in_values(self, rows: Rows) -> list[_Listed]:
        return self._in_attributes_of(rows, np.arange(len(rows.nodes)))


def united(parts: Sequence[Sites]) -> Sites:
    if len(parts) == 1:
        return parts[0]
    return Sites(
        parts[0].block,
        merged([part.plain for part in parts]),
        joined([part.spans for part in parts]),
        joined([part.crossing for part in parts]),
        [each for part in parts for each in part.values],
    )


def _in_layers(spans: Spans) -> list[Spans]:
    """Layers in which both the starts and the ends ascend. Mostly there is one."""
    if len(spans.node) < 2:
        return [spans] if len(spans.node) else []
    layers, spans = [], spans.take(spans.start.argsort(kind="stable"))
    while np.count_nonzero(is_inner := spans.end < np.maximum.accumulate(spans.end)):
        layers.append(spans.take(~is_inner))
        spans = spans.take(is_inner)
    return [*layers, spans]


def _inside(block: Block, elements: Ints, nodes: Ints) -> tuple[Ints, Ints]:
    """For each node, the range of these ascending elements that are it or lie in it."""
    first = elements.searchsorted(nodes)
    after = block.opening.take(elements).searchsorted(block.closing.take(nodes, mode="clip"))
    return first, np.maximum(first, after)
