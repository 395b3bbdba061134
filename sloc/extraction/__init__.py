"""A stream of words in; its concepts, and where each occurs, out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sloc.arrays import Ints, Strings, count_distinct, number, winners
from sloc.concepts import Concepts, concept_key
from sloc.extraction.characters import find_character_runs
from sloc.extraction.phrases import Candidates, every_run, find_phrases
from sloc.extraction.roles import VOID, classify
from sloc.extraction.units import find_boilerplate, find_units, numbered
from sloc.stream import DOCUMENT, NOTHING, SEPARATORS, Stream

# A short stream keeps what it holds only once, which may recur in the other leaves.
SHORT_STREAM_WORDS = 20_000
_MIX = 0x1E3779B97F4A7C15  # hashes a run of words; the product may overflow


@dataclass(frozen=True)
class Extraction:
    concepts: Concepts
    languages: list[str]
    document_count: int
    # For each occurrence, in the order of the text:
    holders: Ints
    rows: Ints  # of `concepts`
    units: Ints


def extract(stream: Stream, *, keep_all: bool = False) -> Extraction:
    """With `keep_all`, every run of content words is a concept, readable or not."""
    if not len(stream.words):
        nothing, no_text = np.zeros(0, np.int64), Strings.of([])
        concepts = Concepts(nothing, no_text, no_text, no_text, *[nothing] * 5)
        return Extraction(concepts, [], 0, nothing, nothing, nothing)
    units = find_units(stream.gaps)
    documents = numbered(stream.gaps, DOCUMENT)
    words = classify(stream, units)
    if keep_all:
        found = every_run(stream, words)
    else:
        unspaced = stream.unspaced[stream.words]
        words.roles[find_boilerplate(stream.words, stream.gaps, unspaced)] = VOID
        fewest = 1 if len(stream.words) < SHORT_STREAM_WORDS else 2
        found = find_phrases(stream, words, fewest) + find_character_runs(stream, words, fewest)
        found = [runs.where(runs.counts() >= fewest) for runs in found]

    tables = []
    for runs in found:
        rows, size = number(runs.concepts)
        samples = _commonest_spellings(stream, runs, rows)
        stems = _spell(stream, samples, runs.length, words.stems, [" "] * len(SEPARATORS))
        unspaced = stream.gaps[samples + runs.length - 1] == NOTHING
        texts = _spell(stream, samples, runs.length, stream.spellings, SEPARATORS)
        folded = _spell(stream, samples, runs.length, stream.folded, SEPARATORS)
        table = Concepts(
            keys=np.fromiter(map(concept_key, stems), np.int64),
            texts=Strings.of(texts),
            foldings=Strings.of(f * (f != t.lower()) for f, t in zip(folded, texts, strict=True)),
            stems=Strings.of(stems),
            lengths=np.where(unspaced, 1, runs.length).astype(np.uint8),
            occurrences=np.bincount(rows, minlength=size),
            closing=np.bincount(rows[runs.closing], minlength=size),
            units=count_distinct(rows, units[runs.starts], size),
            documents=count_distinct(rows, documents[runs.starts], size),
        )
        tables.append((table, rows))
    concepts = Concepts.merged([table for table, _ in tables])
    rows = np.concatenate([concepts.keys.searchsorted(table.keys)[at] for table, at in tables])
    starts = np.concatenate([runs.starts for runs in found])
    order = np.argsort(starts, kind="stable")
    starts = starts[order]
    return Extraction(
        concepts,
        words.languages,
        int(documents[-1]) + 1,
        stream.holders[starts].astype(np.int32),
        rows[order].astype(np.int32),
        units[starts],
    )


def _commonest_spellings(stream: Stream, runs: Candidates, rows: Ints) -> Ints:
    """For each concept, the start of an occurrence that is spelled in its commonest way."""
    spelling = stream.words[runs.starts].astype(np.int64)
    for offset in range(1, runs.length):
        at = runs.starts + offset
        spelling = spelling * _MIX + (stream.words[at] * 4 + stream.gaps[at])
    sample = winners(rows, spelling * _MIX + rows, runs.presentable)
    return runs.starts[sample[np.argsort(rows[sample])]]


def _spell(
    stream: Stream, starts: Ints, length: int, forms: Sequence[str], separators: Sequence[str]
) -> list[str]:
    texts = [forms[word] for word in stream.words[starts].tolist()]
    for offset in range(1, length):
        gaps, words = stream.gaps[starts + offset].tolist(), stream.words[starts + offset].tolist()
        texts = [
            text + separators[gap] + forms[word]
            for text, gap, word in zip(texts, gaps, words, strict=True)
        ]
    return texts
