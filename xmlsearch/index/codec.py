"""A block as a write-once Whoosh segment of one document.

Whoosh is extended where it is meant to be: Formats whose posting value is an array, and a
Codec that keeps each field's sorted terms and their values in the block's mapped file.

| Field   | Term                                     | Array                       |
|---------|------------------------------------------|-----------------------------|
| keyword | folded form, NUL, spelling if it differs | positions of the word       |
| stem    | language, NUL, stem                      | keyword terms, as below     |
| tag     | folded local name                        | nodes of that name          |
| value   | an attribute's whole value               | attributes with that value  |

A stem lists each term as twice its number, plus one if the block has it in several languages.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import zstandard
from whoosh.codec import base
from whoosh.fields import FieldType, Schema
from whoosh.formats import Format
from whoosh.matching import ListMatcher
from whoosh.reading import SegmentReader, TermNotFound

from xmlsearch.arrays import NO_INTS, Ints, narrow, offsets, ranges
from xmlsearch.index.blockfile import BlockFile, BlockWriter, from_bytes
from xmlsearch.index.pairs import sorted_pairs
from xmlsearch.strings import Strings

BEFORE_TERM = b"\x01"
_AFTER_ALL = b"\xff"  # no UTF-8 holds this byte
_ENCODED_AT_ONCE = 1 << 16
_SAMPLE_STEP = 64  # one term in so many is kept in memory, to start a look-up from
_FEW = 24  # below this many terms, slicing beats index arithmetic


class PackedArray(Format):  # type: ignore[misc]
    """A posting value that is an ascending array of numbers, each `width` bytes long."""

    def __init__(self, width: int = 4) -> None:
        super().__init__()
        self.width = width
        self._mask = np.uint32((1 << 8 * width) - 1)

    def encode(self, numbers: Ints) -> Iterator[memoryview]:
        """The bytes in parts, and enough padding for the last number to be read as four."""
        for at in range(0, len(numbers), _ENCODED_AT_ONCE):
            as_bytes = numbers[at : at + _ENCODED_AT_ONCE].astype("<u4").view(np.uint8)
            packed = np.empty(len(as_bytes) // 4 * self.width, np.uint8)
            for place in range(self.width):
                packed[place :: self.width] = as_bytes[place::4]
            yield packed.data
        yield memoryview(bytes(4))

    def overlapping(self, packed: Ints) -> Ints:
        """A view with four bytes at each number, from which `decode_array` takes any part."""
        return np.ndarray((len(packed) - 4) // self.width, "<u4", packed, strides=self.width)

    def decode_array(self, value: Ints) -> Ints:
        return value & self._mask


class CompressedArray(Format):  # type: ignore[misc]
    """For a long, regular array that is read whole: its differences, compressed."""

    def encode(self, numbers: Ints) -> bytes:
        differences = numbers.astype("<u4")
        differences[1:] -= differences[:-1].copy()
        # Their high bytes compress best side by side.
        return zstandard.compress(differences.view(np.uint8).reshape(-1, 4).T.tobytes(), 1)

    def decode_array(self, value: Ints) -> Ints:
        planes = np.frombuffer(zstandard.decompress(value.data), np.uint8).reshape(4, -1)
        return np.stack(list(planes), axis=1).view("<u4").cumsum(dtype=np.uint32)


SCHEMA = Schema(
    tag=FieldType(CompressedArray(), None),
    **{name: FieldType(PackedArray(), None) for name in ("keyword", "stem", "value")},
)


class ArrayFieldWriter(base.FieldWriter):  # type: ignore[misc]
    """Takes a field whole: a call per term would cost more than the rest of indexing."""

    def __init__(self, file: BlockWriter) -> None:
        self._file = file

    def add_field(self, name: str, terms: Strings, owners: Ints, numbers: Ints | int = 0) -> None:
        """Gives each of the sorted `terms` the `numbers` whose entry in `owners` is its index.

        In place of consecutive numbers, the first will do.
        """
        file, pairs = self._file, sorted_pairs(owners, numbers)
        firsts = np.arange(len(terms) + 1, dtype=np.uint64) << np.uint64(32)
        starts, format_ = pairs.ravel().view("<u8").searchsorted(firsts), SCHEMA[name].format
        file[f"{name}.terms"] = from_bytes(terms.joined(BEFORE_TERM) + BEFORE_TERM)
        file[f"{name}.term_starts"] = narrow(offsets(terms.sizes + len(BEFORE_TERM)))
        parts: Iterable[bytes | memoryview]
        if isinstance(format_, CompressedArray):
            parts = encoded = list(map(format_.encode, np.split(pairs[:, 0], starts[1:-1])))
            starts = offsets(list(map(len, encoded)))
        else:
            width = max(1, -(-int(pairs[:, 0].max(initial=0)).bit_length() // 8))
            file[f"{name}.width"] = np.array([width], np.uint8)
            parts = PackedArray(width).encode(pairs[:, 0])
        file[f"{name}.value_starts"] = narrow(starts)
        file.write_parts(f"{name}.values", np.uint8, parts)


class Lexicon:
    """One field's terms, numbered in order. Only packed arrays can be read several at a time."""

    def __init__(self, file: BlockFile, name: str) -> None:
        self._data, self._base = data, base = file.bytes_of(f"{name}.terms")
        self._term_starts = file[f"{name}.term_starts"]
        self._value_starts = file[f"{name}.value_starts"]
        self.format, self._values = SCHEMA[name].format, file[f"{name}.values"]
        if isinstance(self.format, PackedArray):
            self.format = PackedArray(int(file[f"{name}.width"][0]))
            self._values = self.format.overlapping(self._values)
        self._bounds = self._value_starts.data
        self.numbers = range(len(self._term_starts) - 1)
        self._starts = starts = self._term_starts.data

        def term(number: int) -> bytes:
            return data[base + starts[number] + 1 : base + starts[number + 1]]

        self.term = term

    def number(self, term: bytes) -> int | None:
        low, high = self._stretch(term, term)
        start, end = self._base + self._starts[low], self._base + self._starts[high]
        found = self._data.find(BEFORE_TERM + term + BEFORE_TERM, start, end + 1)
        return bisect_left(self._starts, found - self._base, low, high) if found >= 0 else None

    def starting(self, prefix: bytes) -> range:
        base, starts, sought = self._base, self._starts, BEFORE_TERM + prefix
        low, high = self._stretch(prefix, prefix + _AFTER_ALL)
        end = base + starts[high]
        first = self._data.find(sought, base + starts[low], end)
        if first < 0:
            return range(0)
        last = self._data.rfind(sought, first, end)
        low = bisect_left(starts, first - base, low, high)
        return range(low, bisect_left(starts, last - base, low, high) + 1)

    def _stretch(self, first: bytes, last: bytes) -> tuple[int, int]:
        """Numbers between which any terms from `first` to `last` lie, with few others."""
        samples = self._samples
        low = high = bisect_right(samples, first)
        if low < len(samples) and samples[low] <= last:
            high = bisect_right(samples, last, low)
        return low * _SAMPLE_STEP, min((high + 1) * _SAMPLE_STEP, len(self.numbers))

    @cached_property
    def _samples(self) -> list[bytes]:
        return list(map(self.term, self.numbers[_SAMPLE_STEP::_SAMPLE_STEP]))

    def matching(self, pattern: re.Pattern[bytes], within: range) -> Ints:
        """The terms in which the pattern matches, in one pass over their bytes."""
        start, end = (self._base + int(self._term_starts[at]) for at in (within.start, within.stop))
        found = [match.start() - self._base for match in pattern.finditer(self._data, start, end)]
        offsets_found: Ints = np.array(found, self._term_starts.dtype)
        return self._term_starts.searchsorted(offsets_found, "right") - 1

    def heads(self, within: range, shortest: int, longest: int) -> tuple[Ints, list[str]]:
        """The terms whose part before the NUL has so many bytes, and those parts."""
        starts = self._term_starts[within.start : within.stop + 1].astype(np.int64)
        data = np.frombuffer(self._data, np.uint8, starts[-1] - starts[0], self._base + starts[0])
        starts = starts[:-1] - starts[0]
        sizes = (data == 0).nonzero()[0] - starts
        chosen = ((sizes > shortest) & (sizes <= longest + 1)).nonzero()[0]
        joined = data[ranges(starts[chosen], sizes[chosen])].tobytes().decode()
        return chosen + within.start, joined.split(BEFORE_TERM.decode())[1:]

    def count(self, numbers: Ints | Sequence[int]) -> int:
        """The total length of these terms' arrays."""
        if isinstance(numbers, range):
            return int(self._bounds[numbers.stop] - self._bounds[numbers.start])
        return int(self.sizes(np.asarray(numbers, np.int64)).sum())

    def packed(self, number: int) -> Ints:
        return self._values[self._bounds[number] : self._bounds[number + 1]]

    def sizes(self, numbers: Ints) -> Ints:
        starts = self._value_starts
        sizes: Ints = starts.take(numbers + 1).astype(np.int64) - starts.take(numbers)
        return sizes

    def each(self, numbers: Ints) -> tuple[Ints, Ints]:
        """The sizes of these terms' arrays, and the arrays one after the other."""
        sizes = self.sizes(numbers)
        packed = self._values[ranges(self._value_starts.take(numbers), sizes)]
        return sizes, self.format.decode_array(packed)

    def values(self, numbers: Ints | Sequence[int]) -> Ints:
        """The arrays of these terms, one after the other, in a new array."""
        if isinstance(numbers, range):
            packed = self._values[self._bounds[numbers.start] : self._bounds[numbers.stop]]
        elif len(numbers) < _FEW:
            packed = np.concatenate([self._values[:0], *map(self.packed, numbers)])
        else:
            return self.each(np.asarray(numbers, np.int64))[1]
        return self.format.decode_array(packed)


class ArrayTermsReader(base.TermsReader):  # type: ignore[misc]
    def __init__(self, file: BlockFile) -> None:
        self.lexicons = {name: Lexicon(file, name) for name in SCHEMA.names()}

    def __contains__(self, term: tuple[str, bytes]) -> bool:
        return self.lexicons[term[0]].number(term[1]) is not None

    def indexed_field_names(self) -> list[str]:
        return list(self.lexicons)

    def terms_from(self, fieldname: str, prefix: bytes) -> Iterator[tuple[str, bytes]]:
        lexicon = self.lexicons[fieldname]
        for number in lexicon.numbers[bisect_left(lexicon.numbers, prefix, key=lexicon.term) :]:
            yield fieldname, lexicon.term(number)

    def matcher(self, fieldname: str, text: bytes, format_: Format, scorer: Any = None) -> Any:
        lexicon = self.lexicons[fieldname]
        number = lexicon.number(text)
        if number is None:
            raise TermNotFound(text)
        return ListMatcher(
            [0], values=[lexicon.packed(number)], format=lexicon.format, scorer=scorer
        )


class _OneDocument(base.PerDocumentReader):  # type: ignore[misc]
    def doc_count(self) -> int:
        return 1

    doc_count_all = doc_count

    def deleted_docs(self) -> tuple[()]:
        return ()


class ArrayCodec(base.Codec):  # type: ignore[misc]
    """Its storage is the file of a block: its writer at first, and mapped afterwards."""

    def field_writer(self, storage: BlockWriter, segment: Any = None) -> ArrayFieldWriter:
        return ArrayFieldWriter(storage)

    def terms_reader(self, storage: BlockFile, segment: Any) -> ArrayTermsReader:
        return ArrayTermsReader(storage)

    def per_document_reader(self, storage: BlockFile, segment: Any) -> _OneDocument:
        return _OneDocument()


class BlockReader(SegmentReader):  # type: ignore[misc]
    """Whoosh's reader, with access by term number for queries that name thousands of terms."""

    def __init__(self, file: BlockFile) -> None:
        super().__init__(file, SCHEMA, base.Segment(file.path.stem), codec=ArrayCodec())
        self.keywords: Lexicon = self._terms.lexicons["keyword"]
        self.attribute_values: Lexicon = self._terms.lexicons["value"]

    def array(self, field: str, term: str) -> Ints:
        """A term's array; empty if the block lacks the term."""
        try:
            found: Ints = self.postings(field, term.encode()).value_as("array")
        except TermNotFound:
            return NO_INTS
        return found
