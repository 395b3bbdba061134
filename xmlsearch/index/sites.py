"""Where something occurs in a block, kept so that it can be counted in any node by bisection.

The occurrences of a common word are never visited one by one unless they are themselves the answer.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, merged, ranges
from xmlsearch.documents.table import Flag
from xmlsearch.index.block import Block


class Spans(NamedTuple):
    """Ranges of positions, each with the smallest node that holds it."""

    node: Ints
    start: Ints
    end: Ints

    def take(self, chosen: Ints | Bools | slice) -> "Spans":
        return Spans(self.node[chosen], self.start[chosen], self.end[chosen])

    def by_node(self) -> "Spans":
        return self.take(self.node.argsort(kind="stable")) if len(self.node) > 1 else self


NO_SPANS = Spans(NO_INTS, NO_INTS, NO_INTS)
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
    """Some nodes of a block to count in. Their words lie from `first` up to `after`."""

    def __init__(self, block: Block, nodes: Ints, textless: Bools | None = None) -> None:
        self.block, self.nodes = block, nodes
        without_text = (block.flags.take(nodes) & Flag.TEXTLESS).nonzero()[0]
        words = block.word_counts(nodes)
        words[without_text] = 0
        self.first = block.first_word.take(nodes, mode="clip")
        self.after = self.first + words
        # A container that has text in another block has none to be searched by its values.
        self.textless = without_text if textless is None else textless.nonzero()[0]


class Sites:
    """Single words of the text as ascending positions, and everything else as spans.

    `crossing` are those of the text's spans that run over a tag. `extent` is about how many there
    are: one in a value counts once, however many attributes have that value.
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
        self.extent = len(plain) + len(spans.node)
        for each in values:
            self.extent += len(each.start)
        self._in_attributes: Spans | None = None if values else NO_SPANS
        self._by_node: Spans | None = None

    @property
    def in_attributes(self) -> Spans:
        """By attribute. They are listed only if asked for, since rows with text never need them."""
        if self._in_attributes is None:
            parts = [each.in_attributes(self.block) for each in self.values]
            self._in_attributes = joined(parts).by_node()
        return self._in_attributes

    def size(self) -> int:
        """How many occurrences there are, without listing those in attributes."""
        lexicon, owners = self.block.reader.attribute_values, self.block.stream.owners
        in_values = [lexicon.count(owners(each.start)) for each in self.values]
        return len(self.plain) + len(self.spans.node) + sum(in_values)

    def sources(self) -> list[Ints]:
        """The node of each occurrence that counts for every candidate around it."""
        owners = [self.block.stream.owners(self.plain)] if len(self.plain) else []
        return [*owners, self.spans.node] if len(self.spans.node) else owners

    def starts(self) -> Ints:
        """Of the occurrences in the text, ascending."""
        if not len(self.spans.node):
            return self.plain
        return merged([self.plain, self.spans.start.astype(np.uint32)])

    def count_in(self, rows: Rows) -> Ints:
        counts = self.plain.searchsorted(rows.after)
        if len(self.plain):
            counts -= self.plain.searchsorted(rows.first)
        for _, chosen, first, after in self._span_ranges(rows):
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
            bounds = map(self.plain.searchsorted, (rows.first, rows.after))
            start = self.plain.take(listed(slice(None), *bounds)).astype(np.int64)
            parts.append(Spans(np.full(len(start), -1), start, start + 1))
        for spans, chosen, first, after in self._span_ranges(rows):
            node, start, end = spans.take(listed(chosen, first, after))
            parts.append(Spans(node, start.astype(np.int64), end.astype(np.int64)))
        return np.concatenate(which), joined(parts)

    def _span_ranges(self, rows: Rows) -> list[tuple[Spans, Ints | slice, Ints, Ints]]:
        """Spans by node, some of the rows, and where the spans of each start and end."""
        found: list[tuple[Spans, Ints | slice, Ints, Ints]] = []
        block = self.block
        if len(self.spans.node):
            spans = self._by_node = self._by_node or self.spans.by_node()
            found.append((spans, slice(None), *_inside(block, spans.node, rows.nodes)))
        chosen = self._rows_for_attributes(rows)
        if len(chosen) and len((spans := self.in_attributes).node):
            own = rows.nodes.take(chosen)
            first, after = _inside(block, block.parent.take(spans.node), own)
            attributes = (own >= block.elements).nonzero()[0]
            first[attributes] = spans.node.searchsorted(own.take(attributes))
            after[attributes] = spans.node.searchsorted(own.take(attributes), "right")
            found.append((spans, chosen, first, after))
        return found

    def _rows_for_attributes(self, rows: Rows) -> Ints:
        return rows.textless


class WholeNodes(Sites):
    """Ascending nodes that occur as wholes.

    An attribute then counts for any element around it, whereas a word of its value counts only for
    one that has no text.
    """

    def __init__(self, block: Block, nodes: Ints) -> None:
        elements, attributes = np.split(nodes, [nodes.searchsorted(block.elements)])
        super().__init__(block, NO_POSITIONS, Spans(elements, elements, elements))
        self.extent = len(nodes)
        self._by_node, self._in_attributes = self.spans, Spans(attributes, attributes, attributes)

    def sources(self) -> list[Ints]:
        return [self.spans.node, self.in_attributes.node]

    def _rows_for_attributes(self, rows: Rows) -> Ints:
        return np.arange(len(rows.nodes))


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


def _inside(block: Block, elements: Ints, nodes: Ints) -> tuple[Ints, Ints]:
    """For each node, the range of these ascending elements that are it or lie in it."""
    first = elements.astype(np.int64, copy=False).searchsorted(nodes)
    after = block.opening.take(elements).searchsorted(block.closing.take(nodes, mode="clip"))
    return first, np.maximum(first, after)
