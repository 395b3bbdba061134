"""Concepts of scripts without spaces, found with no dictionary.

A run of characters is taken for a word when its parts occur together far more than by chance,
and when the characters on either side of it vary.
"""

import unicodedata

import numpy as np

from sloc.arrays import Bools, Floats, Ints, number
from sloc.extraction.languages import stop_lists
from sloc.extraction.phrases import Candidates, without_fragments
from sloc.extraction.roles import CHARACTER, Words
from sloc.stream import NOTHING, Stream

_NONE, _HAN, _KATAKANA, _HANGUL, _ALPHABETIC = range(5)
# Hiragana mostly spell particles and endings, so they part the words of Japanese.
_SCRIPTS = {"CJK": _HAN, "IDEOGRAPHIC": _HAN, "HIRAGANA": _NONE, "HANGUL": _HANGUL}
_SCRIPTS |= dict.fromkeys(("KATAKANA", "HALFWIDTH"), _KATAKANA)
_SHORTEST = np.array([0, 2, 2, 2, 3])
_LONGEST = np.array([0, 6, 14, 6, 12])

_BOUND = 0.7  # a run is cut short if one neighbor is beside it this often
_ABOVE_CHANCE = 12
_COHESION = 0.25


def _script(character: str) -> int:
    name = unicodedata.name(character[0], "CJK")
    return _SCRIPTS.get(name.replace("-", " ").split()[0], _ALPHABETIC)


def _commonest_neighbor(concepts: Ints, neighbors: Ints) -> Ints:
    """For each occurrence: how often its concept's commonest neighbor is there. -1 is none."""
    beside = neighbors >= 0
    pairs, counts = np.unique(concepts[beside] << 32 | neighbors[beside], return_counts=True)
    most = np.zeros(concepts.max(initial=0) + 1, np.int64)
    np.maximum.at(most, pairs >> 32, counts)
    return most[concepts]


def find_character_runs(stream: Stream, words: Words, fewest: int) -> list[Candidates]:
    """The runs that behave as words. One with no clear edges must occur more than once."""
    starts = np.flatnonzero(words.roles == CHARACTER)
    if not len(starts):
        return []
    size, terms = len(stream.words), np.append(words.terms, np.int64(-1))
    by_spelling = np.zeros(len(stream.spellings), np.uint8)
    for at in np.flatnonzero(stream.unspaced).tolist():
        by_spelling[at] = _script(stream.spellings[at])
    scripts = by_spelling[stream.words] * (words.roles == CHARACTER)
    follows = np.zeros(size + 1, np.bool_)
    follows[1:-1] = (stream.gaps[1:] == NOTHING) & (scripts[1:] == scripts[:-1])
    lists = stop_lists(stream.fold)
    stop_words = {word for code in ("zh", "ja", "ko", "th") for word in lists[code]}
    is_particle = np.array([word in stop_words for word in stream.folded])[stream.words]

    total = len(starts)
    starts = starts[scripts[starts] != _NONE]
    concepts: Ints = terms[starts]
    counts_at = {1: _spread(np.bincount(concepts)[concepts], starts, size)}
    found = []
    for length in range(2, _LONGEST.max() + 1):
        grows = follows[starts + length - 1] & (length <= _LONGEST[scripts[starts]])
        starts = starts[grows]
        concepts, _ = number(concepts[grows] << 32 | terms[starts + length - 1])
        counts = np.bincount(concepts)[concepts]
        counts_at[length] = _spread(counts, starts, size)
        ends, script = starts + length, scripts[starts]

        enclosed = ~follows[starts] & ~follows[ends]
        before = _commonest_neighbor(concepts, np.where(follows[starts], terms[starts - 1], -1))
        after = _commonest_neighbor(concepts, np.where(follows[ends], terms[ends], -1))
        free = np.maximum(before, after) <= _BOUND * counts
        chance, rarer = _weakest_split(counts_at, starts, length)
        cohesive = (counts * total >= _ABOVE_CHANCE * chance) | (counts >= 2 * _COHESION * rarer)
        if length > 2:
            cohesive &= (counts >= _COHESION * rarer) | (script == _ALPHABETIC)
        # A listed character at the edge may be a particle, as 的 is, or belong, as 人 in 人工智能.
        for edge, rest in ((starts, starts + 1), (ends - 1, starts)):
            belongs = counts >= (0.2 if length == 2 else 0.8) * counts_at[length - 1][rest]
            cohesive &= belongs | ~is_particle[edge] | (script == _ALPHABETIC)
        stands_alone = np.bincount(concepts, enclosed)[concepts] >= 0.5 * counts
        kept = (free & cohesive & (counts > 1)) | (stands_alone & _is_short(script, length))
        kept &= (counts >= fewest) & (length >= _SHORTEST[script])
        kept &= np.where(script == _KATAKANA, enclosed, (script != _HANGUL) | ~follows[starts])

        _, first, distinct = np.unique(concepts[kept], return_index=True, return_inverse=True)
        samples = stream.words[starts[kept][first, None] + np.arange(length)].tolist()
        listed = ["".join(stream.folded[word] for word in run) in stop_words for run in samples]
        kept[kept] = ~np.array(listed, np.bool_)[distinct]
        found.append(Candidates(length, starts, concepts, kept, kept).where(kept))
        worth_growing = (counts > 1) | (fewest == 1)
        starts, concepts = starts[worth_growing], concepts[worth_growing]
    return without_fragments(found, size, in_any=True)


def _is_short(script: Ints, length: int) -> Bools:
    """Whether a run between other scripts or punctuation is short enough to be one word."""
    short: Bools = (script == _KATAKANA) | ((script == _HAN) & (length <= 4))
    return short


def _spread(values: Ints, positions: Ints, size: int) -> Floats:
    spread = np.ones(size, np.float32)
    spread[positions] = values
    return spread


def _weakest_split(
    counts_at: dict[int, Floats], starts: Ints, length: int
) -> tuple[Floats, Floats]:
    """Over the ways to cut each run in two: the largest product and minimum of the two counts."""
    product, rarer = np.zeros(len(starts)), np.zeros(len(starts))
    for cut in range(1, length):
        left, right = counts_at[cut][starts], counts_at[length - cut][starts + cut]
        np.maximum(product, left * right, out=product)
        np.maximum(rarer, np.minimum(left, right), out=rarer)
    return product, rarer
