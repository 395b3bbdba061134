"""Finds the words and phrases of a query in a block."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Ints, among, ranges
from xmlsearch.documents.table import Flag
from xmlsearch.index.block import Block
from xmlsearch.index.sites import NO_POSITIONS, NO_SPANS, Sites, Spans, joined
from xmlsearch.index.terms import forms
from xmlsearch.query.tree import Near, Phrase, Term, Text

Ranges = tuple[Ints, Ints]  # starts and ends
_NO_RANGES = NO_INTS, NO_INTS


class Found(NamedTuple):
    """Where a word is as asked for, and as an inflection or a near spelling. None is empty."""

    own: list[Sites]
    loose: list[Sites]


class _Places(NamedTuple):
    """A term's plain positions, ascending, and the ranges where it is a joined word."""

    plain: Ints
    joined: Ranges

    def ranges(self) -> Ranges:
        start = self.plain.astype(np.int64)
        return _both((start, start + 1), self.joined)


def find(block: Block, text: Text, *, in_values: bool) -> Found:
    if isinstance(text, Phrase | Near):
        if isinstance(text, Phrase):
            spans = _locate(block, _phrase(block, text), in_values)
        else:
            spans = _within_records(block, _locate(block, _near(block, text), in_values))
        return Found([Sites(block, NO_POSITIONS, spans)] if len(spans.node) else [], [])
    own, loose = forms(block, text)
    found = Found(_sites(block, own, in_values, None), [])
    for language, numbers in loose.items():
        found.loose.extend(_sites(block, numbers, in_values, language))
    return found


def _both(one: Ranges, other: Ranges) -> Ranges:
    if not len(other[0]):
        return one
    return np.concatenate([one[0], other[0]]), np.concatenate([one[1], other[1]])


def _places(block: Block, numbers: Sequence[int] | Ints) -> _Places:
    positions = block.reader.keywords.ascending(numbers)
    if not len(positions) or positions[-1] < block.stream.size:
        return _Places(positions, _NO_RANGES)
    plain = positions.searchsorted(np.uint32(block.stream.size))
    return _Places(positions[:plain], block.stream.joined(positions[plain:]))


def _sites(
    block: Block, numbers: Sequence[int] | Ints, in_values: bool, language: str | None
) -> list[Sites]:
    if not len(numbers):
        return []
    plain, cut_words = _places(block, numbers)
    spans = _locate(block, cut_words, in_values)
    if len(plain) and plain[-1] >= block.stream.text_size:
        in_text = plain.searchsorted(np.uint32(block.stream.text_size))
        plain, start = plain[:in_text], plain[in_text:].astype(np.int64)
        spans = joined([spans, _in_attributes(block, start, start + 1)]) if in_values else spans
    if language and len(block.languages) > 1:
        speaks, owners = block.languages[language], block.stream.owners(plain.astype(np.int64))
        plain = plain[speaks.take(block.kind.take(owners))]
        spans = spans.take(speaks.take(block.kind.take(spans.node))) if len(spans.node) else spans
    return [Sites(block, plain, spans)] if len(plain) or len(spans.node) else []


def _locate(block: Block, found: Ranges, in_values: bool) -> Spans:
    """Ranges of several words, with their nodes. One that leaves its document or value is none."""
    (start, end), stream = found, block.stream
    if not len(start):
        return NO_SPANS
    first_run, last_run = stream.runs(start), stream.runs(end - 1)
    spans = Spans(stream.run_owners.take(first_run).astype(np.int64), start, end)
    is_text = end <= stream.text_size
    crossing = ((first_run != last_run) & is_text).nonzero()[0]
    if len(crossing):
        last_owner = stream.run_owners.take(last_run[crossing]).astype(np.int64)
        spans.node[crossing] = block.common_ancestors(spans.node[crossing], last_owner)
        is_text &= spans.node >= 0
    if is_text.all():
        return spans
    is_value = (start >= stream.text_size) & (first_run == last_run) & in_values
    return joined([spans.take(is_text), _in_attributes(block, start[is_value], end[is_value])])


def _within_records(block: Block, spans: Spans) -> Spans:
    """Only the stretch of a proximity search can run from one record into the next."""
    crosses = block.stream.runs(spans.start) != block.stream.runs(spans.end - 1)
    return spans.take(~crosses | (block.flags.take(spans.node) & Flag.CONTAINER == 0))


def _in_attributes(block: Block, start: Ints, end: Ints) -> Spans:
    """A value is indexed once; an occurrence in it counts for each attribute that has it."""
    values, lexicon = block.stream.owners(start), block.reader.attribute_values
    uses = lexicon.sizes(values)
    spans = Spans(lexicon.values(values).astype(np.int64), start.repeat(uses), end.repeat(uses))
    if len(block.spanning):
        return spans.take(block.flags.take(spans.node) & Flag.REPEATED == 0)
    return spans


def _ranges(block: Block, part: Term | Phrase) -> Ranges:
    if isinstance(part, Phrase):
        return _phrase(block, part)
    return _places(block, forms(block, part).own).ranges()


def _phrase(block: Block, phrase: Phrase) -> Ranges:
    """Grows outwards from the rarest word, so the work follows that word's count."""
    numbers = {}
    for term in phrase.terms:
        numbers[term] = forms(block, term).own
        if not len(numbers[term]):
            return _NO_RANGES
    counts = [block.reader.keywords.count(numbers[term]) for term in phrase.terms]
    rarest = counts.index(min(counts))
    start, end = _places(block, numbers[phrase.terms[rarest]]).ranges()
    for at in [*range(rarest + 1, len(counts)), *range(rarest - 1, -1, -1)]:
        if not len(start):
            break
        plain, (joined_start, joined_end) = _places(block, numbers[phrase.terms[at]])
        if at > rarest:
            kept, edge = _adjoining(end, end, plain, joined_start, joined_end, 1)
            fits = block.stream.gaps(end[kept]) <= phrase.gaps[at - 1]
            start, end = start[kept[fits]], edge[fits]
        else:
            kept, edge = _adjoining(start, start - 1, plain, joined_end, joined_start, -1)
            fits = block.stream.gaps(start[kept]) <= phrase.gaps[at]
            start, end = edge[fits], end[kept[fits]]
    return start, end


def _adjoining(
    edges: Ints, wanted: Ints, plain: Ints, near_ends: Ints, far_ends: Ints, step: int
) -> tuple[Ints, Ints]:
    """Which of the edges the word adjoins, plain or joined, and the edge beyond it."""
    kept = among(wanted.astype(np.uint32), plain).nonzero()[0]
    if not len(near_ends):
        return kept, edges[kept] + step
    order = near_ends.argsort()
    first, after = (near_ends[order].searchsorted(edges, side) for side in ("left", "right"))
    cut_words = (
        np.arange(len(edges)).repeat(after - first),
        far_ends[order[ranges(first, after - first)]],
    )
    return _both((kept, edges[kept] + step), cut_words)


def _near(block: Block, near: Near) -> Ranges:
    """From each occurrence of any part, the shortest stretch that holds them all."""
    parts = []
    for part, times in Counter(near.parts).items():
        start, end = _ranges(block, part)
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
    return first[fits], last[fits]
