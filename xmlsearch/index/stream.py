"""A block's text and attribute values as one stream of numbered words.

Positions run through the text, then through each distinct attribute value, then through the words
that are joined across markup, each of which stands for a range of the earlier positions.
A *run* is the words between two tags, or in one value; they have one owner.
"""

import numpy as np

from xmlsearch.arrays import Ints
from xmlsearch.index.blockfile import BlockFile

# One byte per position: what precedes the word, and its run counted from its stride's first.
STRIDE_BITS = 6
STRIDE = 1 << STRIDE_BITS
SIGNPOST = 16  # every so many words, the offset in the text is kept


class Stream:
    """The stream as it is read back."""

    def __init__(self, file: BlockFile) -> None:
        self._steps = file["stream.steps"]
        self._stride_runs = file["stream.stride_runs"]
        self._join_starts = file["stream.join_starts"]
        self._join_sizes = file["stream.join_sizes"]
        self.run_owners = file["stream.owners"]
        self.signposts = file["stream.signposts"]
        self.value_starts = file["stream.value_starts"]
        self.text_size = int(self.value_starts[0])
        self.size = len(self._steps)

    def runs(self, positions: Ints) -> Ints:
        positions = positions.astype(np.int64, copy=False)
        runs: Ints = self._stride_runs.take(positions >> STRIDE_BITS)
        runs += self._steps.take(positions) & (STRIDE - 1)
        return runs

    def owners(self, positions: Ints) -> Ints:
        """The element that each word of the text is directly in; for a value's word, the value."""
        return self.run_owners.take(self.runs(positions)).astype(np.int64)

    def gaps(self, positions: Ints) -> Ints:
        """What lies before each word, in the tokenizer's terms."""
        return self._steps.take(positions, mode="clip") >> STRIDE_BITS

    def joined(self, positions: Ints) -> tuple[Ints, Ints]:
        """The ranges that positions past `size` stand for."""
        start = self._join_starts.take(numbers := positions - self.size).astype(np.uint32)
        return start, start + self._join_sizes.take(numbers)
