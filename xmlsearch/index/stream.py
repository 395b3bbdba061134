"""A block's text and attribute values as one stream of numbered words.

Positions run through the text, then through each distinct attribute value, then through the words
that are joined across markup, each of which stands for a range of the earlier positions.
A *run* is the words between two tags, or in one value; they have one owner.
"""

import numpy as np

from xmlsearch.arrays import Ints
from xmlsearch.index.blockfile import BlockFile

# A *stride* is 32 positions in one 64-bit number. Its low half is the run of the position after it,
# and its high half has a bit for each position that ends a run.
STRIDE = 32
GAP_BITS = 2  # for what lies before each word
SIGNPOST = 16  # every so many words, the offset in the text is kept

_STRIDE_BITS, _IN_STRIDE, _HIGH_HALF = np.uint8(5), np.uint8(STRIDE - 1), np.uint8(STRIDE)


class Stream:
    """The stream as it is read back."""

    def __init__(self, file: BlockFile) -> None:
        self._strides = file["stream.strides"]
        self._gaps = file["stream.gaps"]
        self._join_starts = file["stream.join_starts"]
        self._join_sizes = file["stream.join_sizes"]
        self.run_owners = file["stream.owners"]
        self.signposts = file["stream.signposts"]
        self.value_starts = file["stream.value_starts"]
        self.text_size = int(self.value_starts[0])
        self.size = int(self.value_starts[-1])

    def runs(self, positions: Ints) -> Ints:
        strides = self._strides.take(positions >> _STRIDE_BITS)
        runs = strides.astype(np.uint32)
        strides >>= positions.astype(np.uint8) & _IN_STRIDE | _HIGH_HALF
        runs -= np.bitwise_count(strides)
        return runs

    def owners(self, positions: Ints) -> Ints:
        """The element that each word of the text is directly in; for a value's word, the value."""
        return self.run_owners.take(self.runs(positions)).astype(np.int64)

    def gaps(self, positions: Ints) -> Ints:
        """What lies before each word, in the tokenizer's terms."""
        byte, place = np.divmod(positions, 8 // GAP_BITS)
        return self._gaps.take(byte, mode="clip") >> place * GAP_BITS & (1 << GAP_BITS) - 1

    def joined(self, positions: Ints) -> tuple[Ints, Ints]:
        """The ranges that positions past `size` stand for."""
        start = self._join_starts.take(numbers := positions - self.size).astype(np.uint32)
        return start, start + self._join_sizes.take(numbers)
