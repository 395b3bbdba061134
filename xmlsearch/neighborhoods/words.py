"""Reads pieces of documents out of blocks, as the stream of words that sLoc takes."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sloc import stream
from xmlsearch.arrays import Ints, Numbering, firsts, offsets
from xmlsearch.documents.table import Flag
from xmlsearch.index import Block
from xmlsearch.interning import Interner
from xmlsearch.search.suggestions.concepts import stem_words
from xmlsearch.strings import Strings
from xmlsearch.text import markers, tokenizer
from xmlsearch.text.folding import exact, fold

_GAPS = np.array([stream.NOTHING, stream.SPACE, stream.PAUSE, stream.FIELD], np.uint8)
# Marks that stand alone between two words.
_MARKS = dict.fromkeys("-‐‑", stream.HYPHEN) | dict.fromkeys("'’ʼ", stream.APOSTROPHE)
_MARKS |= dict.fromkeys(["://", *"./_:@=#\\"], stream.GLUE)
_NO_WORD = re.compile(rb"[-+0-9.:TZ ]*")
_LONGEST_JOIN = 200  # no concept is near that long


class _Words(NamedTuple):
    words: Ints
    unspaced: Ints
    gaps: Ints
    offsets: Ints  # in the block's text
    owners: Ints


def read_stream(pieces: Sequence[tuple[Path, int]]) -> stream.Stream:
    """The words of each block's slot. Holders are the slots' elements, numbered end to end."""
    spellings, languages = Interner(), Numbering[str]()
    parts, record_starts, base = [], [], 0
    # Blocks are opened here, so that what one leaf has read of them is not kept in memory.
    blocks = {path: Block(path) for path in {path for path, _ in pieces}}
    for path, first, end in _runs(pieces):
        block = blocks[path]
        roots = block.roots[first:end]
        low, high = int(block.opening[roots[0]]), int(block.closing[roots[-1]])
        elements = np.arange(block.roots[first], block.roots[end])
        record = _outermost(
            block, elements, block.flags[block.parent[elements]] & Flag.CONTAINER == 0
        )
        field = _outermost(block, elements, block.flags[elements] & Flag.IN_RUNNING_TEXT != 0)
        textless = block.flags[record] & (Flag.TEXTLESS | Flag.CONTAINER) == Flag.TEXTLESS
        both = (
            _text(block, elements, low, high, spellings),
            _values(block, elements, textless, spellings),
        )
        found = _Words._make(map(np.concatenate, zip(*both, strict=True)))
        order = found.offsets.argsort(kind="stable")
        found = _Words._make(column[order] for column in found)

        own = found.owners - elements[0]
        found.gaps[firsts(field[own])] = stream.FIELD
        found.gaps[firsts(record[own])] = stream.RECORD
        found.gaps[firsts(block.slots_of(found.owners))] = stream.DOCUMENT
        language = languages([kind.language for kind in block.kinds])[block.kind[found.owners]]
        parts.append((*found[:3], language, (own + base).astype(np.int32)))
        record_starts.append(np.flatnonzero(record == elements) + base)
        base += len(elements)
    words, is_unspaced, gaps, language, holders = map(np.concatenate, zip(*parts, strict=True))
    spelt = [exact(spelling.decode()) for spelling in spellings.strings.tolist()]
    unspaced = np.zeros(len(spelt), np.bool_)
    unspaced[words[is_unspaced]] = True
    return stream.Stream(
        words=words,
        gaps=gaps,
        languages=language,
        holders=holders,
        record_starts=np.concatenate([*record_starts, [base]]),
        spellings=spelt,
        folded=list(map(fold, spelt)),
        unspaced=unspaced,
        language_codes=languages.items,
        fold=fold,
        stem=stem_words,
    )


def _runs(pieces: Sequence[tuple[Path, int]]) -> list[tuple[Path, int, int]]:
    """Neighboring slots are read together."""
    runs: list[tuple[Path, int, int]] = []
    for block, slot in pieces:
        if runs and runs[-1][0] == block and runs[-1][2] == slot:
            runs[-1] = block, runs[-1][1], slot + 1
        else:
            runs.append((block, slot, slot + 1))
    return runs


def _outermost(block: Block, elements: Ints, belongs_to_parent: Ints) -> Ints:
    """For each of a range of elements, its nearest ancestor or self that stands on its own."""
    stands = ~belongs_to_parent | (block.parent[elements] < 0)
    above = np.where(stands, elements, block.parent[elements])
    while ((higher := above[above - elements[0]]) != above).any():
        above = higher
    return above


def _tokenize(text: bytes, spellings: Interner) -> tuple[Ints, Ints, Ints, Ints]:
    """Each word's spelling, whether it is unspaced, the gap before it and its offset.

    Letters that only markup parts are one word here, as a reader sees them.
    """
    raw = np.frombuffer(markers.unglue(text), np.uint8)
    tokens = tokenizer.tokenize(text)
    words = spellings(Strings(text, tokens.start, tokens.end))
    gaps = _GAPS[tokens.gap[:-1]]
    width = tokens.start - np.append(0, tokens.end[:-1])
    for mark, gap in _MARKS.items():
        encoded = mark.encode()
        at = np.flatnonzero((width == len(encoded)) & (gaps == stream.PAUSE))
        for offset, byte in enumerate(encoded, -len(encoded)):
            at = at[raw[tokens.start[at] + offset] == byte]
        gaps[at] = gap
    kept, joined = np.ones(len(words), np.bool_), dict[int, str]()

    def spelt(at: int) -> str:
        return joined.pop(at, None) or text[tokens.start[at] : tokens.end[at]].decode()

    for second in (np.flatnonzero(tokenizer.touching(tokens))[::-1] + 1).tolist():
        before, after = spelt(second - 1), spelt(second)
        if _is_one_word(before, after):
            joined[second - 1], kept[second] = before + after, False
        else:
            gaps[second] = stream.PAUSE
    words[list(joined)] = spellings(Strings.of([word.encode() for word in joined.values()]))
    return words[kept], tokens.unspaced[kept], gaps[kept], tokens.start[kept]


def _is_one_word(before: str, after: str) -> bool:
    """A capital or a digit after a tag starts a label or a note mark, except in a formula: CO₂."""
    if before.isupper() and len(before) <= 3 and len(after) == 1 and after.isdigit():
        return True
    return before[-1].isalpha() and after[0].islower() and len(after) < _LONGEST_JOIN


def _text(block: Block, elements: Ints, low: int, high: int, spellings: Interner) -> _Words:
    words, unspaced, gaps, at = _tokenize(block.marked_text.read(low, high), spellings)
    tags = np.concatenate([block.opening[elements], block.closing[elements]])
    order = tags.argsort()
    owner_after = np.concatenate([elements, block.parent[elements]])[order]
    at = at + low
    return _Words(words, unspaced, gaps, at, owner_after[tags[order].searchsorted(at) - 1])


def _values(block: Block, elements: Ints, chosen: Ints, spellings: Interner) -> _Words:
    """The attribute values of the chosen elements, each placed at its element's start tag."""
    nodes = block.attributes(int(elements[0]), int(elements[-1]) + 1)
    owners = block.parent[nodes.start : nodes.stop]
    wanted = np.flatnonzero(chosen[owners - elements[0]])
    term = block.reader.attribute_values.term
    values = list(map(term, block.value[wanted + (nodes.start - block.elements)].tolist()))
    # Ids, dates and coordinates are most of such files, and hold no concept.
    worded = [at for at, value in enumerate(values) if not _NO_WORD.fullmatch(value)]
    values = [values[at] for at in worded]
    words, unspaced, gaps, at = _tokenize(markers.RECORD.join([b"", *values]), spellings)
    value = offsets([len(value) + 1 for value in values]).searchsorted(at, "right") - 1
    owners = owners[wanted[worded]][value].astype(np.int64)
    return _Words(words, unspaced, gaps, block.opening[owners].astype(np.int64), owners)
