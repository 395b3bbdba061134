"""Where in a block a word can count for some candidates. Its other places are dropped early."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import Bools, Ints, offsets, ranges
from xmlsearch.index.block import Block
from xmlsearch.index.codec import Lexicon
from xmlsearch.index.sites import Rows

_ZONE_BITS = 7  # a zone is 128 positions
_MOST_VALUE_WORDS = 50_000  # in candidates; with more, every value is taken to be in reach
_EDGE_COST, _CALLS_COST = 6, 3_000  # of bisecting, in positions that are looked up one by one


class Zones:
    """Those that have a position in reach. The last stands for all words joined across markup."""

    def __init__(self, wanted: Bools) -> None:
        self._wanted = wanted
        changes = np.diff(wanted, prepend=False).nonzero()[0] << _ZONE_BITS
        self._edges = np.append(changes.astype(np.uint32), np.uint32(0xFFFF_FFFF))

    def have(self, positions: Ints) -> Bools:
        return self._wanted.take(positions >> _ZONE_BITS, mode="clip")

    def select(self, lexicon: Lexicon, numbers: Sequence[int] | Ints) -> Ints:
        """The terms' positions in these zones, term after term."""
        positions = lexicon.values(numbers)
        if len(positions) <= len(numbers) * (len(self._edges) * _EDGE_COST + _CALLS_COST):
            return positions.compress(self.have(positions))
        runs = pairwise(offsets(lexicon.sizes(np.asarray(numbers, np.int64))).tolist())
        bounds = np.concatenate([positions[a:b].searchsorted(self._edges) + a for a, b in runs])
        return positions.take(ranges(bounds[::2], bounds[1::2] - bounds[::2]))


class Reach(NamedTuple):
    values: bool  # whether any attribute value is in reach
    languages: tuple[str, ...]
    zones: Zones | None  # None if most positions are in reach


def zones_of(block: Block, nodes: Ints) -> Zones:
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
    return Zones(zones)
