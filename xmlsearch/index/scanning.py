"""Makes a table's stream of numbered words, which `stream` describes and reads back."""

import re
from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from xmlsearch.arrays import Ints, narrow, offsets
from xmlsearch.documents.table import Table
from xmlsearch.index.blockfile import BlockWriter, from_bytes
from xmlsearch.index.pairs import sorted_pairs
from xmlsearch.index.stream import GAP_BITS, SIGNPOST, STRIDE
from xmlsearch.interning import Interner
from xmlsearch.limits import MB
from xmlsearch.strings import Strings
from xmlsearch.text import markers
from xmlsearch.text.tokenizer import Tokens, joins, tokenize

# No word, whole or joined, runs on into punctuation, an ideograph or a space between two words.
_SAFE_CUT = re.compile(rb"[.,\x1e\xe4-\xe9]|\xe3\x80\x82|(?<=\w) (?=\w)")
_PART = MB


@dataclass
class NewStream:
    spellings: Strings
    spelling: Ints  # per position
    element_words: Ints
    value_words: Ints
    owner: Ints  # per run: an element or, after those of the text, a value
    run_sizes: Ints
    text_runs: int


def write_stream(file: BlockWriter, table: Table) -> NewStream:
    """The table's values must be in the order that they have in the block."""
    scanner = _Scanner()
    element_words, text_starts, text_owner = _scan_text(file, table, scanner)
    values = table.values
    value_firsts, _ = scanner.scan(values.joined(markers.RECORD), offsets(values.sizes + 1))
    file["stream.value_starts"] = narrow(value_firsts)
    value_words = np.diff(value_firsts)
    filled = value_words.nonzero()[0]
    owner = np.concatenate([text_owner, filled], dtype=np.int32)
    file["stream.owners"] = owner.view(np.uint32)
    run_sizes = np.diff(np.concatenate([text_starts, value_firsts[filled], value_firsts[-1:]]))
    file["stream.strides"] = _strides(run_sizes)
    file["stream.gaps"] = _packed(from_bytes(scanner.gaps))

    first, after, joined = np.concatenate(scanner.joined, axis=1)
    file["stream.join_starts"] = narrow(first)
    file["stream.join_sizes"] = narrow(after - first)
    scanner.words += joined.astype(np.int32).data
    return NewStream(
        spellings=scanner.spellings.strings,
        spelling=np.frombuffer(scanner.words, np.int32),
        element_words=element_words,
        value_words=value_words,
        owner=owner,
        run_sizes=run_sizes,
        text_runs=len(text_owner),
    )


def _scan_text(file: BlockWriter, table: Table, scanner: _Scanner) -> tuple[Ints, Ints, Ints]:
    """The words in each element, and the start and owner of each run."""
    elements = len(table.opening)
    # An end tag's number is its element's plus the number of elements.
    tags, tag_offsets = sorted_pairs(np.concatenate([table.opening, table.closing])).T
    in_order, signposts = scanner.scan(table.text, tag_offsets)
    file["stream.signposts"] = np.append(signposts, len(table.text)).astype(np.uint32)
    has_words = in_order[1:] > in_order[:-1]
    owner = tags[:-1][has_words]
    has_ended = owner >= elements
    owner[has_ended] = table.parent[owner[has_ended] - elements]
    after_tag = np.empty_like(in_order)
    after_tag[tags] = in_order
    file["first_word"] = after_tag[:elements].view(np.uint32)
    return after_tag[elements:] - after_tag[:elements], in_order[:-1][has_words], owner


def _strides(run_sizes: Ints) -> Ints:
    ends_run = np.zeros(-(-int(run_sizes.sum()) // STRIDE) * STRIDE, np.bool_)
    ends_run[run_sizes.cumsum() - 1] = True
    bits = np.packbits(ends_run, bitorder="little").view("<u4")
    return bits.astype(np.uint64) << STRIDE | np.bitwise_count(bits).cumsum(dtype=np.uint64)


def _packed(gaps: Ints) -> Ints:
    per_byte = 8 // GAP_BITS
    packed = np.zeros(len(gaps) // per_byte + 1, np.uint8)
    for place in range(per_byte):
        some = gaps[place::per_byte]
        packed[: len(some)] |= some * (1 << place * GAP_BITS)
    return packed


class _Scanner:
    """Takes texts a part at a time, which keeps the arrays small and in the processor's cache."""

    def __init__(self) -> None:
        self.spellings = Interner()
        # Per word, a byte and an int32. These grow in place, where joining parts would copy them.
        self.gaps, self.words = bytearray(), bytearray()
        self.joined = list[Ints]()  # per part, each joined word's start, end and spelling
        self._count = 0

    def scan(self, text: bytes, marks: Ints) -> tuple[Ints, Ints]:
        """The position of the first word after each ascending offset, and the signposts."""
        positions, signposts = np.empty(len(marks), np.int32), list[Ints]()
        at = passed = carried_gap = 0
        while at < len(text) or not signposts:
            cut = _SAFE_CUT.search(text, at + _PART)
            end = cut.start() if cut else len(text)
            part = text[at:end]
            tokens = tokenize(part)
            tokens.gap[0] = max(tokens.gap[0], carried_gap)
            self._add(part, tokens)
            inside = slice(passed, bisect_right(marks, end))
            positions[inside] = tokens.start.searchsorted(marks[inside] - at) + self._count
            signposts.append(tokens.start[-self._count % SIGNPOST :: SIGNPOST] + at)
            self._count += len(tokens.start)
            at, passed, carried_gap = end, inside.stop, tokens.gap[-1]
        return positions, np.concatenate(signposts)

    def _add(self, part: bytes, tokens: Tokens) -> None:
        self.gaps += tokens.gap[:-1].data
        self.words += self.spellings(Strings(part, tokens.start, tokens.end)).data
        first, after = joins(tokens)
        marked = Strings(markers.unglue(part), tokens.start[first], tokens.end[after - 1])
        whole = Strings.after_each(b" ", marked.joined(b" ").replace(markers.TAG, b""))
        self.joined.append(
            np.stack([first + self._count, after + self._count, self.spellings(whole)])
        )
