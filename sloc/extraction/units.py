"""Cuts a stream into units of co-occurrence, and finds the text that only repeats itself."""

import numpy as np

from sloc.arrays import Bools, Ints, count_distinct, number, run_starts, spans
from sloc.stream import DOCUMENT, FIELD, RECORD

PASSAGE_WORDS = 200
LONG_FIELD_WORDS = 700

_SHINGLE_WORDS = 8
_SHINGLE_CHARACTERS = 30
_FEWEST_REPEATS = 5
_MIX = np.uint64(0x9E3779B97F4A7C15)


def numbered(gaps: Ints, level: int) -> Ints:
    """The number of each word's field, record or document."""
    return (gaps >= level).cumsum(dtype=np.int32) - 1


def _since(starts: Bools) -> Ints:
    at = np.arange(len(starts), dtype=np.int32)
    return at - np.maximum.accumulate(at * starts)


def find_units(gaps: Ints) -> Ints:
    """Each word's unit: its record, or a passage of whole fields if the record is long."""
    in_field = _since(gaps >= FIELD)
    fields = numbered(gaps, FIELD)
    is_long = (np.bincount(fields) > LONG_FIELD_WORDS)[fields]
    may_cut = (in_field == 0) | (is_long & (in_field % PASSAGE_WORDS == 0))
    passage = (_since(gaps >= RECORD) - _since(may_cut)) // PASSAGE_WORDS
    return (run_starts(passage) | (gaps >= RECORD)).cumsum(dtype=np.int32) - 1


def find_boilerplate(words: Ints, gaps: Ints, unspaced: Bools) -> Bools:
    """Licences, imprints and template sentences: wording that many records share exactly."""
    records = numbered(gaps, RECORD)
    record_count = int(records[-1]) + 1
    boilerplate = np.zeros(len(words), np.bool_)
    if record_count < _FEWEST_REPEATS:
        return boilerplate
    scattered = (words.astype(np.uint64) + np.uint64(1)) * _MIX
    scattered ^= scattered >> np.uint64(29)

    # A whole field, however short, that is in most records or in most files.
    starts = np.flatnonzero(gaps >= FIELD)
    sizes = np.diff(starts, append=len(words))
    wordings, distinct = number(np.add.reduceat(scattered, starts))
    in_records = count_distinct(wordings, records[starts], distinct)
    documents = numbered(gaps, DOCUMENT)
    in_documents = count_distinct(wordings, documents[starts], distinct)
    standing = (in_records >= max(_FEWEST_REPEATS, 0.6 * record_count)) | (
        (in_documents >= max(_FEWEST_REPEATS, 0.6 * (documents[-1] + 1)))
        & (in_records <= 2 * in_documents)
    )
    boilerplate |= np.repeat(standing[wordings], sizes)

    # A long run of words needs fewer repeats.
    in_field, needed = _since(gaps >= FIELD), max(_FEWEST_REPEATS, record_count // 100)
    for length, fits in ((_SHINGLE_WORDS, ~unspaced), (_SHINGLE_CHARACTERS, unspaced)):
        starts = np.flatnonzero(fits & (in_field >= length - 1)) - (length - 1)
        starts = starts[fits[starts]]
        shingles = np.zeros(len(starts), np.uint64)
        for offset in range(length):
            shingles = shingles * _MIX + scattered[starts + offset]
        wordings, distinct = number(shingles)
        starts = starts[count_distinct(wordings, records[starts], distinct)[wordings] >= needed]
        boilerplate[spans(starts, starts + length)[0]] = True
    return boilerplate
