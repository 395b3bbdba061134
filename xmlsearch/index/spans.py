"""Finds the words and phrases of a query in a block."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from xmlsearch.arrays import Bools, Ints, among, ranges
from xmlsearch.documents.table import Flag
from xmlsearch.index.bitmaps import contains
from xmlsearch.index.block import Block
from xmlsearch.index.reach import Reach
from xmlsearch.index.sites import NO_POSITIONS, NO_SPANS, InValues, Sites, Spans, united
from xmlsearch.index.terms import Forms, forms
from xmlsearch.query.tree import Near, Phrase, Term, Text
from xmlsearch.text.tokenizer import PUNCTUATION

type Ranges = tuple[Ints, Ints]  # starts and ends
_FEW_RUNS = 8  # so many sorted arrays are quicker to merge than to sort afresh
_NO_RANGES = NO_POSITIONS, NO_POSITIONS


class Found:
    """Where a word or phrase is, in any of its forms. `sites` is None if it is nowhere."""

    def __init__(self, block: Block, text: Text, reach: Reach) -> None:
        self._block, self._reach = block, reach
        self._forms: Forms | None = None
        if isinstance(text, Term):
            self._forms = own, loose = forms(block, text, reach.languages)
            self.sites = self._of_terms(own, loose)
        else:
            found = (
                _near(block, reach, text) if isinstance(text, Near) else _phrase(block, reach, text)
            )
            self.sites = _sites(block, NO_POSITIONS, found, reach.values)

    def frequency(self) -> int:
        """About how often a word is in the block, in reach or not. A phrase is only in reach."""
        in_reach = self.sites.size if self.sites else 0
        if self._forms is None or self._reach.zones is None:
            return in_reach
        (own, loose), count = self._forms, self._block.reader.keywords.count
        others = count(list(set(chain(*loose.values())))) if loose else 0
        return max(in_reach, count(own) + others)

    def loose(self) -> Sites | None:
        """Only where it is an inflection or a near spelling."""
        if not (self.sites and self._forms and self._forms.loose):
            return None
        return self._of_terms((), self._forms.loose) if len(self._forms.own) else self.sites

    def _of_terms(
        self, own: Sequence[int] | Ints, loose: dict[str | None, list[int]]
    ) -> Sites | None:
        block, reach, in_values = self._block, self._reach, self._reach.values
        anywhere = [*own, *loose[None]] if None in loose else own
        parts = (
            [_sites(block, *_places(block, reach, anywhere), in_values)] if len(anywhere) else []
        )
        for language, numbers in loose.items():
            if language:
                kinds = block.languages[language]
                parts.append(_sites(block, *_places(block, reach, numbers), in_values, kinds))
        found = [part for part in parts if part]
        return united(found) if found else None


def _places(block: Block, reach: Reach, numbers: Sequence[int] | Ints) -> tuple[Ints, Ranges]:
    """The terms' plain positions, ascending, and the ranges where they are joined words."""
    keywords, zones = block.reader.keywords, reach.zones
    positions = zones.select(keywords, numbers) if zones else keywords.values(numbers)
    if len(numbers) > 1:
        positions.sort(kind="stable" if len(numbers) <= _FEW_RUNS else None)
    plain, joined = _split(positions, block.stream.size)
    if not len(joined):
        return plain, _NO_RANGES
    start, end = block.stream.joined(joined)
    return plain, (start[kept := zones.have(start)], end[kept]) if zones else (start, end)


def _split(positions: Ints, at: int) -> tuple[Ints, Ints]:
    if not len(positions) or positions[-1] < at:
        return positions, NO_POSITIONS
    before = positions.searchsorted(np.uint32(at))
    return positions[:before], positions[before:]


def _sites(
    block: Block, plain: Ints, longer: Ranges, in_values: bool, kinds: Bools | None = None
) -> Sites | None:
    """With `kinds`, only what is in nodes of those."""
    stream, values = block.stream, []
    plain, valued = _split(plain, stream.text_size)
    if in_values and len(valued):
        values.append(InValues(valued, valued + 1, kinds))
    spans = crossing = NO_SPANS
    start, end = longer
    if len(start) and end.max() > stream.text_size:
        is_value = (start >= stream.text_size) & (stream.runs(start) == stream.runs(end - 1))
        if in_values and len(chosen := is_value.nonzero()[0]):
            values.append(InValues(start.take(chosen), end.take(chosen), kinds))
        in_text = end <= stream.text_size
        start, end = start[in_text], end[in_text]
    if len(start):
        spans, crossing = _locate(block, start, end)
    if kinds is not None:
        plain = plain[kinds.take(block.kind.take(stream.owners(plain)))]
        spans, crossing = (
            each.take(kinds.take(block.kind.take(each.node))) for each in (spans, crossing)
        )
    is_anywhere = len(plain) or len(spans.node) or values
    return Sites(block, plain, spans, crossing, values) if is_anywhere else None


def _locate(block: Block, start: Ints, end: Ints) -> tuple[Spans, Spans]:
    """Ranges of the text with their nodes, and those that cross a tag. None leaves its record."""
    stream = block.stream
    first_run, last_run = stream.runs(start), stream.runs(end - 1)
    spans = Spans(stream.run_owners.take(first_run).astype(np.int64), start, end)
    crosses = (first_run != last_run).nonzero()[0]
    if not len(crosses):
        return spans, NO_SPANS
    last_owner = stream.run_owners.take(last_run.take(crosses))
    spans.node[crosses] = holders = block.common_ancestors(spans.node.take(crosses), last_owner)
    leaves = (holders < 0) | (block.flags.take(holders) & Flag.CONTAINER != 0)
    if not np.count_nonzero(leaves):
        return spans, spans.take(crosses)
    staying = np.delete(np.arange(len(start)), crosses[leaves])
    return spans.take(staying), spans.take(crosses[~leaves])


def _as_ranges(plain: Ints, joined: Ranges) -> Ranges:
    return _both((plain, plain + 1), joined)


def _both(one: Ranges, other: Ranges) -> Ranges:
    if not len(other[0]):
        return one
    return np.concatenate([one[0], other[0]]), np.concatenate([one[1], other[1]])


def _ranges(block: Block, reach: Reach, part: Term | Phrase) -> Ranges:
    if isinstance(part, Phrase):
        return _phrase(block, reach, part)
    return _as_ranges(*_places(block, reach, forms(block, part).own))


def _phrase(block: Block, reach: Reach, phrase: Phrase) -> Ranges:
    """Grows outwards from the rarest word, so the work follows that word's count."""
    numbers = {}
    for term in phrase.terms:
        numbers[term] = forms(block, term).own
        if not len(numbers[term]):
            return _NO_RANGES
    counts = [block.reader.keywords.count(numbers[term]) for term in phrase.terms]
    rarest = counts.index(min(counts))
    start, end = _as_ranges(*_places(block, reach, numbers[phrase.terms[rarest]]))
    for at in [*range(rarest + 1, len(counts)), *range(rarest - 1, -1, -1)]:
        if not len(start):
            break
        plain, (joined_start, joined_end) = _places(block, reach, numbers[phrase.terms[at]])
        if at > rarest:
            kept = contains(plain, end).nonzero()[0]
            kept, far = _with_joined((kept, end.take(kept) + 1), end, joined_start, joined_end)
            kept, end = _with_gap(block, (kept, far), end, phrase.gaps[at - 1])
            start = start.take(kept)
        else:
            before = start - 1
            kept = contains(plain, before).nonzero()[0]
            kept, far = _with_joined((kept, before.take(kept)), start, joined_end, joined_start)
            kept, start = _with_gap(block, (kept, far), start, phrase.gaps[at])
            end = end.take(kept)
    return start, end


def _with_gap(block: Block, adjoined: Ranges, edges: Ints, widest: int) -> Ranges:
    if widest >= PUNCTUATION:  # only a record's edge is wider, and `_locate` sees to those
        return adjoined
    kept, far = adjoined
    fits = block.stream.gaps(edges.take(kept)) <= widest
    return kept[fits], far[fits]


def _with_joined(adjoined: Ranges, edges: Ints, near_ends: Ints, far_ends: Ints) -> Ranges:
    """Adds to `adjoined` the edges at which a joined word is, and the edge beyond each."""
    if not len(near_ends):
        return adjoined
    order = near_ends.argsort()
    near_ends = near_ends.take(order)
    kept = among(edges, near_ends).nonzero()[0]
    if not len(kept):
        return adjoined
    first, after = (near_ends.searchsorted(edges[kept], side) for side in ("left", "right"))
    return _both(
        adjoined, (kept.repeat(after - first), far_ends[order[ranges(first, after - first)]])
    )


def _near(block: Block, reach: Reach, near: Near) -> Ranges:
    """The stretches that hold all the parts, and no shorter stretch that does."""
    parts = []
    for part, times in Counter(near.parts).items():
        start, end = (edge.astype(np.int64) for edge in _ranges(block, reach, part))
        order = np.lexsort((end, start))
        if len(order) < times:
            return _NO_RANGES
        parts.append((start[order], end[order], times))
    first = np.unique(np.concatenate([start for start, _, _ in parts]))
    last, covered = first.copy(), np.zeros_like(first)
    complete = np.ones(len(first), np.bool_)
    for start, end, times in parts:
        at = start.searchsorted(first)
        complete &= at + times <= len(start)
        for repeat in range(times):
            part_end = end.take(at + repeat, mode="clip")
            covered += part_end - start.take(at + repeat, mode="clip")
            np.maximum(last, part_end, out=last)
    fits = complete & (last - first - covered <= near.slack) & (last - first >= covered)
    first, last = first[fits].astype(np.uint32), last[fits].astype(np.uint32)
    # One around another makes no new hit, and together such would cover the text many times over.
    is_shortest = np.ones(len(first), np.bool_)
    is_shortest[:-1] = last[:-1] < np.minimum.accumulate(last[:0:-1])[::-1]
    return first[is_shortest], last[is_shortest]
