"""Finds the words and phrases of a query in a block, as ranges of positions."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import NO_INTS, Ints, among, ranges
from xmlsearch.documents.table import Flag
from xmlsearch.index.block import Block
from xmlsearch.index.occurrences import NOTHING, Occurrences, Trait, concatenate
from xmlsearch.index.terms import forms
from xmlsearch.query.tree import Near, Phrase, Term, Text

Spans = tuple[Ints, Ints]  # starts and ends


class _Places(NamedTuple):
    """A term's plain positions, ascending, and the ranges where it is a joined word."""

    plain: Ints
    joined: Spans

    def spans(self) -> Spans:
        start = self.plain.astype(np.int64)
        return _both((start, start + 1), self.joined)


def find(block: Block, text: Text, *, in_values: bool) -> Occurrences:
    """Each occurrence with the smallest node that holds it."""
    if isinstance(text, Near):
        found = _locate(block, _near(block, text), in_values, Trait.SCATTERED)
        # Only the stretch of a proximity search can run from one record into the next.
        in_container = block.flags.take(found.node) & Flag.CONTAINER != 0
        return found.take(~in_container | (found.traits & Trait.CROSSING == 0))
    if isinstance(text, Phrase):
        return _locate(block, _phrase(block, text), in_values)
    own, loose = forms(block, text)
    parts = [_find_terms(block, own, in_values, Trait.NONE)]
    for language, numbers in loose.items():
        found = _find_terms(block, numbers, in_values, Trait.LOOSE)
        if language and len(block.languages) > 1:
            found = found.take(block.languages[language].take(block.kind.take(found.node)))
        parts.append(found)
    return concatenate(parts)


def _both(one: Spans, other: Spans) -> Spans:
    if not len(other[0]):
        return one
    return np.concatenate([one[0], other[0]]), np.concatenate([one[1], other[1]])


def _places(block: Block, numbers: Sequence[int] | Ints) -> _Places:
    positions = block.reader.keywords.values(numbers)
    if len(numbers) > 1:
        positions.sort()
    if not len(positions) or positions[-1] < block.stream.size:
        return _Places(positions, (NO_INTS, NO_INTS))
    plain = positions.searchsorted(np.uint32(block.stream.size))
    return _Places(positions[:plain], block.stream.joined(positions[plain:]))


def _find_terms(
    block: Block, numbers: Sequence[int] | Ints, in_values: bool, traits: np.uint8
) -> Occurrences:
    if not len(numbers):
        return NOTHING
    plain, joined = _places(block, numbers)
    stream = block.stream
    in_text = plain.searchsorted(np.uint32(stream.text_size))
    start = plain[:in_text].astype(np.int64)
    parts = [_occurrences(stream.owners(start), (start, start + 1), traits)]
    if in_values and in_text < len(plain):
        start = plain[in_text:].astype(np.int64)
        parts.append(_in_attributes(block, (start, start + 1), traits))
    return concatenate([*parts, _locate(block, joined, in_values, traits)])


def _occurrences(node: Ints, spans: Spans, traits: np.uint8) -> Occurrences:
    return Occurrences(node, *spans, np.full(len(node), traits), np.zeros(len(node), np.int16))


def _locate(
    block: Block, spans: Spans, in_values: bool, traits: np.uint8 = Trait.NONE
) -> Occurrences:
    """For ranges of several words."""
    (start, end), stream = spans, block.stream
    if not len(start):
        return NOTHING
    first_run, last_run = stream.runs(start), stream.runs(end - 1)
    found = _occurrences(stream.run_owners.take(first_run).astype(np.int64), spans, traits)
    crossing = ((first_run != last_run) & (end <= stream.text_size)).nonzero()[0]
    if len(crossing):
        last_owner = stream.run_owners.take(last_run[crossing]).astype(np.int64)
        found.node[crossing] = block.common_ancestors(found.node[crossing], last_owner)
        found.traits[crossing] |= Trait.CROSSING
    is_text = (end <= stream.text_size) & (found.node >= 0)
    if is_text.all():
        return found
    is_value = (start >= stream.text_size) & (first_run == last_run) & in_values
    in_attributes = _in_attributes(block, (start[is_value], end[is_value]), traits)
    return concatenate([found.take(is_text), in_attributes])


def _in_attributes(block: Block, spans: Spans, traits: np.uint8) -> Occurrences:
    """A value is indexed once; an occurrence in it counts for each attribute that has it."""
    values, lexicon = block.stream.owners(spans[0]), block.reader.attribute_values
    uses = lexicon.sizes(values)
    nodes = lexicon.values(values).astype(np.int64)
    found = _occurrences(
        nodes, (spans[0].repeat(uses), spans[1].repeat(uses)), traits | Trait.IN_VALUE
    )
    return (
        found.take(block.flags.take(nodes) & Flag.REPEATED == 0) if len(block.spanning) else found
    )


def _spans(block: Block, part: Term | Phrase) -> Spans:
    if isinstance(part, Phrase):
        return _phrase(block, part)
    return _places(block, forms(block, part).own).spans()


def _phrase(block: Block, phrase: Phrase) -> Spans:
    """Grows outwards from the rarest word, so the work follows that word's count."""
    numbers = {}
    for term in phrase.terms:
        numbers[term] = forms(block, term).own
        if not len(numbers[term]):
            return NO_INTS, NO_INTS
    counts = [block.reader.keywords.count(numbers[term]) for term in phrase.terms]
    rarest = counts.index(min(counts))
    start, end = _places(block, numbers[phrase.terms[rarest]]).spans()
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
    joined = (
        np.arange(len(edges)).repeat(after - first),
        far_ends[order[ranges(first, after - first)]],
    )
    return _both((kept, edges[kept] + step), joined)


def _near(block: Block, near: Near) -> Spans:
    """From each occurrence of any part, the shortest stretch that holds them all."""
    parts = []
    for part, times in Counter(near.parts).items():
        start, end = _spans(block, part)
        order = np.lexsort((end, start))
        if len(order) < times:
            return NO_INTS, NO_INTS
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
