"""Concepts of scripts with spaces: runs of one to three words that stand in for noun phrases."""

from dataclasses import dataclass

import numpy as np

from sloc.arrays import Bools, Ints, number
from sloc.extraction.roles import CHARACTER, CONTENT, GRAMMAR, INFLECTED, VOID, WEAK, Words
from sloc.stream import GLUE, HYPHEN, SPACE, Stream

LONGEST_PHRASE = 3
_LONGEST_LINKED = 4  # "National Bureau of Standards"
# The share of its strongest word's occurrences that a phrase with a weak word must account for.
_COHESION = 0.12
# A phrase that is nearly always part of one longer phrase is a fragment: "Los", "Angeles".
_SUBSUMED = 0.8


@dataclass(frozen=True)
class Candidates:
    """The occurrences of concepts of one length."""

    length: int
    starts: Ints
    concepts: Ints  # the same number for the same concept
    presentable: Bools  # whether its spelling here could name the concept
    closing: Bools  # whether punctuation follows

    def where(self, kept: Bools) -> Candidates:
        starts, concepts = self.starts[kept], self.concepts[kept]
        return Candidates(self.length, starts, concepts, self.presentable[kept], self.closing[kept])

    def counts(self) -> Ints:
        """How often the concept of each occurrence occurs."""
        return np.bincount(self.concepts)[self.concepts]


def every_run(stream: Stream, words: Words) -> list[Candidates]:
    """Every run of content words, as the paper's figures need."""
    content = np.isin(words.roles, (INFLECTED, CONTENT))
    follows = np.append(content & (stream.gaps < GLUE), [False] * LONGEST_PHRASE)
    starts, found = np.flatnonzero(content), []
    for length in range(1, LONGEST_PHRASE + 1):
        always = np.ones(len(starts), np.bool_)
        found.append(Candidates(length, starts, _identify(words, starts, length), always, always))
        starts = starts[follows[starts + length]]
    return found


def find_phrases(stream: Stream, words: Words, fewest: int) -> list[Candidates]:
    """The readable words and phrases. A phrase must occur `fewest` times."""
    padding = np.zeros(_LONGEST_LINKED, np.uint8)
    roles = np.append(np.where(words.roles == CHARACTER, VOID, words.roles), padding)
    hyphen = np.append(stream.gaps == HYPHEN, padding.astype(np.bool_))
    follows = np.append(stream.gaps < GLUE, padding.astype(np.bool_))
    # A hyphen binds a short number to a name: "IL-6", "COVID-19".
    short_number = np.array([word.isdigit() and len(word) <= 2 for word in stream.folded])
    suffixes = np.flatnonzero(short_number[stream.words] & (stream.gaps == HYPHEN))
    roles[suffixes[roles[suffixes - 1] == CONTENT]] = WEAK
    # Two small letters do not end a phrase: "Smith et al".
    is_clipped = np.array([len(word) == 2 and word.islower() for word in stream.spellings])
    roles[
        np.flatnonzero(is_clipped[stream.words] & (words.roles == WEAK) & (stream.gaps == SPACE))
    ] = GRAMMAR
    pause = ~follows
    follows &= roles != VOID
    capital = np.array([word[:1].isupper() for word in stream.spellings])
    term_counts = np.bincount(words.terms)[words.terms]

    found, starts = [], np.flatnonzero(roles >= WEAK)
    for length in range(1, _LONGEST_LINKED + 1):
        inside = np.stack([roles[starts + offset] for offset in range(length)])
        links = (inside == GRAMMAR).sum(0)
        fits = (inside[-1] >= WEAK) & (inside.max(0) >= INFLECTED) & (links <= 1)
        fits &= (length - links <= LONGEST_PHRASE) & ~hyphen[starts] & ~hyphen[starts + length]
        at, inside, links = starts[fits], inside[:, fits], links[fits]
        spread = at + np.arange(length)[:, None]
        concepts = _identify(words, at, length)
        counts = np.bincount(concepts)[concepts]

        strongest = np.where(inside >= INFLECTED, term_counts[spread], len(roles)).min(0)
        is_name = (capital[stream.words[spread]] | (inside == GRAMMAR)).all(0)
        needed = np.where(is_name, _COHESION / 2, _COHESION) * (1 + links)
        cohesive = (counts >= needed * strongest) & (counts >= 3 + links)
        presentable = (inside[-1] != INFLECTED) & ((inside.min(0) >= INFLECTED) | cohesive)
        whole = ~follows[at + length] | (roles[at + length] != CONTENT)
        closing = pause[at + length]
        kept = np.ones(len(at), np.bool_)
        if length > 1:
            compound = hyphen[spread[1:]].all(0)
            presentable |= compound
            # One that always runs on is the start of something longer: "Office of Policy".
            kept = (counts >= fewest) & (_mostly(concepts, whole | compound, 0.15) | (counts < 3))
        kept &= _mostly(concepts, presentable, 0.3)
        found.append(Candidates(length, at, concepts, presentable, closing).where(kept))
        starts = starts[follows[starts + length]]
    return without_fragments(found, len(stream.words))


def _mostly(concepts: Ints, marked: Bools, share: float) -> Bools:
    """For each occurrence: whether at least this share of its concept's occurrences are marked."""
    return (np.bincount(concepts, marked) >= share * np.bincount(concepts))[concepts]


def _identify(words: Words, starts: Ints, length: int) -> Ints:
    concepts = words.terms[starts]
    for offset in range(1, length):
        concepts, _ = number(concepts.astype(np.int64) << 32 | words.terms[starts + offset])
    return concepts


def without_fragments(
    by_length: list[Candidates], size: int, *, in_any: bool = False
) -> list[Candidates]:
    """Drops each concept that hardly occurs outside one longer concept, or outside any."""
    kept = []
    for shorter in by_length:
        enclosing = np.zeros(len(shorter.starts), np.int64)
        for longer in by_length:
            if longer.length > shorter.length:
                counts = np.zeros(size + longer.length, np.int32)
                counts[longer.starts] = longer.counts()
                for offset in range(longer.length - shorter.length + 1):
                    np.maximum(enclosing, counts[shorter.starts - offset], out=enclosing)
        largest = np.zeros(shorter.concepts.max(initial=0) + 1, np.int64)
        np.maximum.at(largest, shorter.concepts, enclosing)
        largest[largest < 2] = 0
        is_fragment = largest[shorter.concepts] >= _SUBSUMED * shorter.counts()
        if in_any:
            is_fragment |= _mostly(shorter.concepts, enclosing > 1, 0.9)
        kept.append(shorter.where(~is_fragment))
    return kept
