"""Takes a sample of a search's hits, and reads their concepts from the leaves."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from sloc.occurrences import unpack
from sloc.suggest import Evidence
from xmlsearch.arrays import Floats, Ints, Numbering
from xmlsearch.index import Block
from xmlsearch.index.hits import Hits
from xmlsearch.search.suggestions.published import Published

_FEWEST_HITS = 50  # and all that are taken of graded ones
_MOST_HITS = 240
_SHORT_FIELDS = 120
_SAMPLED_WORDS = 6_000
_CONCEPTS_A_HIT = 200
_CONCEPTS_BESIDE = 10, 30  # on each side of a hit: if there are many hits, and if few
_SHORT_FIELD_WORDS = 4


class Run(NamedTuple):
    """Hits that are in one block and numbered one after the other."""

    block: Block
    first: int
    nodes: Ints


class Sample:
    """Of one collection's hits: the best if they are graded, or else some at even steps."""

    def __init__(self, hits: Hits, source: Published, runs: list[Run], *, is_graded: bool) -> None:
        self._source, self._leaf = source, source.occurrences
        self._scores: Floats | None = None
        total = sum(len(run.nodes) for run in runs)
        if is_graded:
            among = [np.arange(run.first, run.first + len(run.nodes)) for run in runs]
            numbers = hits.best(_FEWEST_HITS, np.concatenate(among) if total < hits.total else None)
            numbers.sort()
            self._scores = hits.score.take(numbers)
            self._chosen = _pick(runs, [run.first for run in runs], numbers)
        else:
            self._chosen = _evenly(runs, _MOST_HITS)
        lengths = np.concatenate(
            [block.length.take(nodes) for block, nodes in self._chosen], dtype=np.int64
        )
        self.size = len(lengths)
        self.is_short = np.count_nonzero(lengths <= _SHORT_FIELD_WORDS) * 2 > self.size
        if self.size > _FEWEST_HITS:
            words = np.minimum(lengths, 2 * _CONCEPTS_A_HIT).sum()
            most = _SHORT_FIELDS if self.is_short else self.size * _SAMPLED_WORDS // int(words)
            if most < self.size:
                self.size = max(most, _FEWEST_HITS)
                self._chosen = _evenly(runs, self.size)

    def own_text(self) -> Evidence:
        """The concepts inside each hit."""
        leaves, pieces = list[int](), list[bytes]()
        for block, elements, own, shift in self._placed():
            firsts, ends = (elements + shift).tolist(), (block.ends(elements) + shift).tolist()
            leaves += own
            pieces += [
                leaf.inside(first, end, _CONCEPTS_A_HIT) if leaf else b""
                for leaf, first, end in zip(map(self._leaf, own), firsts, ends, strict=True)
            ]
        return self._evidence(np.arange(self.size), leaves, pieces)

    def records(self) -> Evidence:
        """The concepts that stand near the hits in their records. A record counts as one hit."""
        fewest, most = _CONCEPTS_BESIDE
        reach = max(fewest, min(most, _SAMPLED_WORDS // 6 // self.size))
        records, leaves, pieces = list[tuple[int, int]](), list[int](), list[bytes]()
        for _, elements, own, shift in self._placed():
            leaves += own
            for number, holder in zip(own, (elements + shift).tolist(), strict=True):
                leaf = self._leaf(number)
                record, piece = leaf.beside(holder, reach) if leaf else (0, b"")
                records.append((number, record))
                pieces.append(piece)
        return self._evidence(Numbering[tuple[int, int]]()(records), leaves, pieces)

    def _placed(self) -> Iterator[tuple[Block, Ints, list[int], Ints]]:
        for block, nodes in self._chosen:
            elements = block.holders(nodes)
            yield block, elements, *self._source.holders(block, elements)

    def _evidence(self, owners: Ints, leaves: list[int], pieces: list[bytes]) -> Evidence:
        """For each hit: which one of the evidence it counts for, its leaf, and entries of that."""
        manifest, hits_each = self._source.manifest, np.bincount(owners)
        scores = None if self._scores is None else np.bincount(owners, self._scores) / hits_each
        sizes, rows, counts = unpack(pieces)
        rows = manifest.root_rows.take(manifest.first_rows.take(leaves).repeat(sizes) + rows)
        return Evidence(
            hits_each / self.size, scores, owners.repeat(sizes), rows - np.int64(1), counts
        )


def _evenly(runs: list[Run], most: int) -> list[tuple[Block, Ints]]:
    *firsts, total = accumulate((len(run.nodes) for run in runs), initial=0)
    if total <= most:
        return [(run.block, run.nodes) for run in runs]
    return _pick(runs, firsts, np.arange(0, most * total, total) // most)


def _pick(runs: list[Run], firsts: list[int], numbers: Ints) -> list[tuple[Block, Ints]]:
    """The nodes of the ascending numbers, where each run's begin at its `firsts`."""
    bounds = [*numbers.searchsorted(firsts).tolist(), len(numbers)]
    return [
        (run.block, run.nodes.take(numbers[low:high] - first))
        for run, first, low, high in zip(runs, firsts, bounds, bounds[1:], strict=False)
        if low < high
    ]
