"""Where in a block a word can count for some candidates. Its other places are dropped early."""

from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import Bools, Ints, ranges
from xmlsearch.index.block import Block
from xmlsearch.index.sites import Rows

_ZONE_BITS = 7  # a zone is 128 positions
_MOST_VALUE_WORDS = 50_000  # in candidates; with more, every value is taken to be in reach


class Reach(NamedTuple):
    values: bool  # whether any attribute value is in reach
    languages: tuple[str, ...]
    zones: Bools | None  # those that have a position in reach; None if most have

    def has(self, positions: Ints) -> Bools:
        assert self.zones is not None
        return self.zones.take(positions >> _ZONE_BITS, mode="clip")


def zones_of(block: Block, nodes: Ints) -> Bools:
    """The last stands for all the words that are joined across markup."""
    rows, stream = Rows(block, nodes), block.stream
    textless = nodes.take(rows.textless)
    if block.word_counts(textless).sum() > _MOST_VALUE_WORDS:
        in_values = np.array([[stream.text_size], [stream.size]])
    else:
        values = block.value.take(ranges(*block.attribute_ranges(textless)))
        in_values = stream.value_starts.take(values + np.array([[0], [1]]))
    edges = np.concatenate([rows.edges, in_values], axis=1, dtype=np.int64)
    first, after = edges.compress(edges[1] > edges[0], axis=1)
    size = (stream.size >> _ZONE_BITS) + 1
    opened = np.bincount(first >> _ZONE_BITS, minlength=size + 1)
    opened -= np.bincount((after - 1 >> _ZONE_BITS) + 1, minlength=size + 1)
    zones: Bools = opened[:size].cumsum() > 0
    zones[-1] = True
    return zones
