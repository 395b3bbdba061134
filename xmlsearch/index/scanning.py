"""Makes a table's stream of numbered words, which `stream` describes and reads back."""

import re
from dataclasses import dataclass

import numpy as np

from xmlsearch.arrays import Ints, narrow, offsets
from xmlsearch.documents.table import Table
from xmlsearch.index.stream import SIGNPOST, STRIDE, STRIDE_BITS
from xmlsearch.limits import MB
from xmlsearch.slices import SliceNumbering
from xmlsearch.text import markers
from xmlsearch.text.tokenizer import Tokens, joins, tokenize

_SAFE_CUT = re.compile(rb"[.,\x1e]|\xe3\x80\x82")


@dataclass
class NewStream:
    spellings: list[bytes]
    spelling: Ints  # per position
    arrays: dict[str, Ints]
    first_word: Ints  # per element
    element_words: Ints
    value_words: Ints
    owner: Ints  # per run: an element or, after those of the text, a value
    run_starts: Ints
    text_runs: int


def read_stream(table: Table, values: list[bytes]) -> NewStream:
    """`values` are the table's, in the order that they are numbered in the block."""
    numbering = SliceNumbering()
    text_start, text_gap, text_words, text_joins = _scan(table.text, numbering)
    joined_values = markers.RECORD.join([b"", *values])
    value_start, value_gap, value_words, value_joins = _scan(joined_values, numbering)
    text_size = len(text_start)
    value_joins[:2] += text_size
    joined = np.concatenate([text_joins, value_joins], axis=1)

    elements = len(table.opening)
    tag_offsets = np.concatenate([table.opening, table.closing]).astype(np.uint32)
    order = tag_offsets.argsort()
    after_tag = np.empty_like(order)
    after_tag[order] = in_order = text_start.searchsorted(tag_offsets[order])
    value_offsets = offsets([len(value) + 1 for value in values]).astype(np.uint32)
    value_firsts = value_start.searchsorted(value_offsets) + text_size

    run_starts = np.concatenate([in_order, value_firsts])
    owner = np.concatenate([np.arange(elements), table.parent[:elements]])[order]
    owner = np.concatenate([owner, np.arange(len(values))])
    sizes = np.diff(run_starts)
    filled = sizes.nonzero()[0]
    run = np.repeat(np.arange(len(filled), dtype=np.uint32), sizes[filled])
    stride_runs = run[::STRIDE].copy()
    run -= np.repeat(stride_runs, STRIDE)[: len(run)]
    arrays = {
        "stream.steps": run.astype(np.uint8) | np.concatenate([text_gap, value_gap]) << STRIDE_BITS,
        "stream.stride_runs": stride_runs,
        "stream.owners": owner[filled].astype(np.uint32),
        "stream.signposts": np.append(text_start[::SIGNPOST], np.uint32(len(table.text))),
        "stream.value_starts": narrow(value_firsts),
        "stream.join_starts": narrow(joined[0]),
        "stream.join_sizes": narrow(joined[1] - joined[0]),
    }
    return NewStream(
        spellings=numbering.numbering.items,
        spelling=np.concatenate([text_words, value_words, joined[2].astype(np.int32)]),
        arrays=arrays,
        first_word=after_tag[:elements],
        element_words=after_tag[elements:] - after_tag[:elements],
        value_words=np.diff(value_firsts),
        owner=owner[filled],
        run_starts=np.append(run_starts[filled], len(run)),
        text_runs=int(filled.searchsorted(len(order))),
    )


def _scan(text: bytes, numbering: SliceNumbering) -> tuple[Ints, Ints, Ints, Ints]:
    """Each word's offset, gap and spelling, and the (start, end, spelling) of each joined word.

    It takes a megabyte at a time, which keeps the arrays small and in the processor's cache.
    """
    starts, gaps, words, joined = (list[Ints]() for _ in range(4))
    at = count = carried_gap = 0
    while at < len(text) or not starts:
        cut = _SAFE_CUT.search(text, at + MB)
        part = text[at : cut.start() if cut else len(text)]
        tokens = tokenize(part)
        tokens.gap[0] = max(tokens.gap[0], carried_gap)
        starts.append((tokens.start + at).astype(np.uint32))
        gaps.append(tokens.gap[:-1])
        words.append(numbering(part, tokens.start, tokens.end))
        joined.append(_joined(part, tokens, count, numbering))
        at, count, carried_gap = at + len(part), count + len(tokens.start), tokens.gap[-1]
    return (
        np.concatenate(starts),
        np.concatenate(gaps),
        np.concatenate(words),
        np.concatenate(joined, axis=1),
    )


def _joined(text: bytes, tokens: Tokens, base: int, numbering: SliceNumbering) -> Ints:
    first, after = joins(tokens)
    text = markers.unglue(text)
    bounds = zip(tokens.start[first].tolist(), tokens.end[after - 1].tolist(), strict=True)
    whole = [text[a:b].replace(markers.TAG, b"") for a, b in bounds]
    return np.stack([first + base, after + base, numbering.numbering(whole)])
