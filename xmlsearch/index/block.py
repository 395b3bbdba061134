"""An open block: its table of nodes, its text and its terms."""

from bisect import bisect_left, bisect_right
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from xmlsearch.arrays import Bools, Ints, offsets, ranges
from xmlsearch.documents import names
from xmlsearch.documents.table import Flag, Kind, Slot
from xmlsearch.index.bitmaps import count_before
from xmlsearch.index.blockfile import BlockFile
from xmlsearch.index.chunks import ChunkedText
from xmlsearch.index.codec import BlockReader
from xmlsearch.index.kinds import KindColumns
from xmlsearch.index.stream import Stream
from xmlsearch.text.markers import TAG, unglue, visible

LONGEST_LENGTH = 0xFFFF  # words; `length` stops here, and `word_counts` does not


@lru_cache(maxsize=2048)
def _xpath_form(path: names.Path) -> str:
    """With a place for each element's ordinal. No XML name has a percent sign."""
    return "".join([f"/{name}" if name[0] == "@" else f"/{name}[%d]" for name in path])


class Block:
    """The columns are those of `documents.table.Table`, as read-only mapped arrays."""

    def __init__(self, path: Path) -> None:
        self.file = file = BlockFile(path)
        self.reader = BlockReader(file)
        self.stream = Stream(file)
        self.marked_text = ChunkedText(file)
        self.roots = file["roots"].astype(np.int64)
        self.parent = file["parent"]
        self.kind = file["kind"]
        self.flags = file["flags"]
        self.length = file["length"]
        self.first_word = file["first_word"]
        self._long, self._long_length = file["long"].astype(np.int64), file["long.length"]
        self.opening = file["opening"]
        self.closing = file["closing"]
        self.ordinal = file["ordinal"]
        self.value = file["value"]
        self.note_owner = file["note_owner"]
        self.note = file["note"]
        self.spanning = file["spanning"].astype(np.int64)
        self.elements = len(self.opening)

    def verify(self) -> None:
        self.file.verify()

    @cached_property
    def slots(self) -> list[Slot]:
        return list(map(Slot._make, self.file.json("slots")))

    @property
    def documents(self) -> list[str]:
        return [slot.name for slot in self.slots]

    @property
    def sizes(self) -> list[int]:
        return [slot.size for slot in self.slots]

    @cached_property
    def notes(self) -> list[tuple[str, str]]:
        return [(name, value) for name, value in self.file.json("notes")]

    @cached_property
    def kinds(self) -> list[Kind]:
        return self._kind_columns.rows()

    @cached_property
    def _kind_columns(self) -> KindColumns:
        return KindColumns(self.file.json("kinds"))

    @cached_property
    def paths(self) -> list[names.Path]:
        """Per kind."""
        return self._kind_columns.paths()

    @cached_property
    def kind_names(self) -> tuple[list[str], Ints]:
        """The distinct folded names, and each kind's."""
        return self._kind_columns.folded_names()

    @cached_property
    def kind_parent(self) -> Ints:
        return self._kind_columns.parent

    @cached_property
    def kind_visible(self) -> Bools:
        return ~self._kind_columns.hidden

    @cached_property
    def languages(self) -> dict[str, Bools]:
        """For each language, which kinds are in it."""
        columns = self._kind_columns
        return {code: columns.language == number for number, code in enumerate(columns.codes)}

    @cached_property
    def outermost(self) -> Ints:
        """The records and their containers, ascending."""
        return np.flatnonzero(self.flags[: self.elements] & Flag.OUTERMOST != 0).astype(np.int32)

    # Many nodes at once.

    def holders(self, nodes: Ints) -> Ints:
        """Elements themselves, and for attributes their elements."""
        holders, attributes = nodes.copy(), (nodes >= self.elements).nonzero()[0]
        holders[attributes] = self.parent.take(nodes.take(attributes))
        return holders

    def records(self, nodes: Ints) -> Ints:
        """Each node's record. A container, or an attribute of one, is its own."""
        starts = self.outermost
        records = starts.take(count_before(starts, self.holders(nodes).astype(np.int32) + 1) - 1)
        return np.where(self.flags.take(nodes) & Flag.OUTERMOST, nodes, records)

    def slots_of(self, nodes: Ints) -> Ints:
        return self.roots.searchsorted(self.holders(nodes), "right") - 1

    def word_counts(self, nodes: Ints) -> Ints:
        counts = self.length.take(nodes)
        if len(self._long) and len(long := (counts == LONGEST_LENGTH).nonzero()[0]):
            counts = counts.astype(np.uint32)
            counts[long] = self._long_length[self._long.searchsorted(nodes[long])]
        return counts

    def common_ancestors(self, one: Ints, other: Ints) -> Ints:
        """The smallest element holding both; -1 if they are in different documents."""
        low, high = np.minimum(one, other), np.maximum(one, other)
        apart = (low != high).nonzero()[0]
        while len(apart):
            # An ancestor comes earlier, so the later of the two is never it.
            raised, stayed = self.parent.take(high[apart]), low[apart]
            low[apart], high[apart] = np.minimum(raised, stayed), np.maximum(raised, stayed)
            apart = apart[(raised != stayed) & (raised >= 0)]
        return low

    def texts(self, nodes: Ints, most: int | None = None) -> list[str]:
        """`text` of each node. Ascending nodes read each chunk of the text once."""
        raw = np.empty(len(nodes), object)
        in_values = self.flags.take(nodes) & Flag.TEXTLESS != 0
        start = self.opening.take(nodes[~in_values]).astype(np.int64) + 1
        end = self.closing.take(nodes[~in_values])
        end = end if most is None else np.minimum(end, start + most)
        raw[~in_values] = list(
            map(self.marked_text.read, start.tolist(), end.tolist(), strict=True)
        )
        if in_values.any():
            raw[in_values] = self._joined_values(nodes[in_values], most)
        # `visible`, on all the texts as one: XML has no NUL. Splitting into words is the slow part.
        joined = unglue(b"\0".join(raw.tolist())).replace(TAG, b"").decode(errors="ignore")
        return [
            text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())
            for text in joined.split("\0")[: len(nodes)]
        ]

    def attribute_ranges(self, nodes: Ints) -> tuple[Ints, Ints]:
        """The first attribute in each node, counted from the block's first, and how many it has."""
        owners, is_element = self.parent[self.elements :], nodes < self.elements
        first, sizes = nodes.astype(np.int64) - self.elements, np.ones(len(nodes), np.int64)
        elements = nodes[is_element].astype(owners.dtype)
        first[is_element] = owners.searchsorted(elements)
        after = owners.searchsorted(self.ends(elements).astype(owners.dtype))
        sizes[is_element] = after - first[is_element]
        return first, sizes

    def _joined_values(self, nodes: Ints, most: int | None) -> list[bytes]:
        first, sizes = self.attribute_ranges(nodes)
        sizes = np.minimum(sizes, most) if most else sizes
        used, which = np.unique(self.value.take(ranges(first, sizes)), return_inverse=True)
        terms = np.array(list(map(self.reader.attribute_values.term, used.tolist())), object)
        values = terms[which].tolist()
        return [b" ".join(values[a:b]) for a, b in pairwise(offsets(sizes).tolist())]

    def ends(self, elements: Ints) -> Ints:
        """`end` of each element."""
        closing = np.minimum(self.closing.take(elements) - 1, self.opening[-1])
        return self.opening.searchsorted(closing.astype(self.opening.dtype), "right")

    # One node at a time. Indexing a memoryview is several times quicker than indexing an array.

    def ancestors(self, node: int) -> list[int]:
        """From the root down to the node itself."""
        parent, chain = self.parent.data, []
        while node >= 0:
            chain.append(node)
            node = parent[node]
        return chain[::-1]

    def end(self, element: int) -> int:
        """The first element after this one's descendants."""
        opening = self.opening.data
        if element + 1 == self.elements or opening[element + 1] > self.closing.data[element]:
            return element + 1
        return bisect_left(opening, self.closing.data[element], element + 1)

    def attributes(self, first: int, end: int | None = None) -> range:
        """The attribute nodes of an element, or of a range of elements."""
        parent = self.parent.data
        start = bisect_left(parent, first, self.elements)
        return range(start, bisect_left(parent, first + 1 if end is None else end, start))

    def attribute_value(self, node: int) -> str:
        return self.reader.attribute_values.term(self.value.data[node - self.elements]).decode()

    def slot(self, element: int) -> Slot:
        return self.slots[bisect_right(self.roots.data, element) - 1]

    def path(self, node: int) -> names.Path:
        return self.paths[self.kind.data[node]]

    def xpath(self, node: int) -> str:
        return self.xpath_along(self.ancestors(node))

    def xpath_along(self, ancestors: list[int]) -> str:
        elements = ancestors if ancestors[-1] < self.elements else ancestors[:-1]
        ordinals = tuple(map(self.ordinal.data.__getitem__, elements))
        return _xpath_form(self.path(ancestors[-1])) % ordinals

    def text(self, node: int, most: int | None = None) -> str:
        """What a node is searched by: its text or, lacking any, the attribute values in it.

        With `most`, only about that many bytes or values are read from the start.
        """
        if node >= self.elements:
            return visible(self.attribute_value(node).encode())
        if self.flags.data[node] & Flag.TEXTLESS:
            inside = self.attributes(node, self.end(node))[:most]
            return visible(" ".join(map(self.attribute_value, inside)).encode())
        start, end = self.opening.data[node] + 1, self.closing.data[node]
        return visible(
            self.marked_text.read(start, end if most is None else min(end, start + most))
        )
