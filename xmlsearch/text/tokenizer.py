"""Finds the words of marked text, a whole array of bytes at a time."""

from functools import cache
from typing import NamedTuple

import numpy as np
import regex

from xmlsearch.arrays import Bools, Ints, firsts, ranges
from xmlsearch.text import markers

# What may lie between two words, weakest first.
TOUCHING, SPACE, PUNCTUATION, RECORD_EDGE = range(4)
# What a word is made of. RAISED digits (² ₂ ½) touch the letters beside them, as if in a tag.
# Each UNSPACED character is a word of its own. A FOLLOWER takes the class of what it follows.
_LETTER, _RAISED, _UNSPACED, _FOLLOWER, _UNKNOWN = range(4, 9)

# A longer chain of touching pieces is indexed whole, but not in all of its parts.
_LONGEST_SPLIT_CHAIN = 5

_CLASS_PATTERNS = (
    (PUNCTUATION, r"[\u02b9-\u02bf\u02c8\ua78b\ua78c]"),  # apostrophes that Unicode calls letters
    (_FOLLOWER, r"[\p{M}\u00ad\u200c-\u200f\u2060\ufeff\uff9e\uff9f\u1160-\u11ff]"),
    (
        _UNSPACED,
        r"(?=[\p{L}\p{Nl}])[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}"
        r"\p{Bopomofo}\p{Yi}\p{Javanese}\p{Balinese}\p{Line_Break=SA}]",
    ),
    (_RAISED, r"\p{No}"),
    (_LETTER, r"[\p{L}\p{N}]"),
    (SPACE, r"[\s\u200b]"),
)


@cache
def _classifiers() -> list[tuple[int, regex.Pattern[str]]]:
    return [(kind, regex.compile(pattern)) for kind, pattern in _CLASS_PATTERNS]


def _classify(character: str) -> int:
    return next((kind for kind, test in _classifiers() if test.match(character)), PUNCTUATION)


def _classify_byte(byte: bytes) -> int:
    if not byte.isascii():
        return _FOLLOWER
    if byte.isalnum():
        return _LETTER
    special = {markers.TAG: TOUCHING, markers.BREAK: SPACE, markers.RECORD: RECORD_EDGE}
    return special.get(byte, SPACE if byte.isspace() else PUNCTUATION)


_BYTE_CLASSES = bytes(_classify_byte(bytes([byte])) for byte in range(256))
# Filled in as characters are met: classifying all of Unicode would take a second.
_character_classes = np.full(0x110000, _UNKNOWN, np.uint8)


class Tokens(NamedTuple):
    """Words as byte ranges. `gap[i]` is what lies before word i; one more follows the last."""

    start: Ints
    end: Ints
    gap: Ints
    unspaced: Bools


def tokenize(text: bytes) -> Tokens:
    """The words of valid UTF-8."""
    text = markers.unglue(text)
    classes = np.frombuffer(bytearray(text).translate(_BYTE_CLASSES), np.uint8)
    if text.isascii():
        changes = firsts(classes)
    else:
        unspaced = _classify_beyond_ascii(np.frombuffer(text, np.uint8), classes)
        changes = firsts(classes)
        changes[unspaced] = True
    edges = np.append(changes.nonzero()[0], len(text))
    run_classes = classes.take(edges[:-1])
    in_word = run_classes >= _LETTER
    words = in_word.nonzero()[0]
    between, gap = (~in_word).nonzero()[0], np.zeros(len(words) + 1, np.uint8)
    np.maximum.at(gap, between - np.arange(len(between)), run_classes.take(between))
    is_unspaced = run_classes.take(words) == _UNSPACED
    return Tokens(edges.take(words), edges[1:].take(words), gap, is_unspaced)


def _classify_beyond_ascii(raw: Ints, classes: Ints) -> Ints:
    """Corrects `classes` in place, and returns where the unspaced characters start."""
    high = (raw >= 0x80).nonzero()[0]
    encoded = raw[high]
    leads = high[encoded >= 0xC0]
    points = np.frombuffer(encoded.tobytes().decode().encode("utf-32-le"), np.uint32)
    for point in set(points[_character_classes[points] == _UNKNOWN].tolist()):
        _character_classes[point] = _classify(chr(point))
    classes[leads] = lead_classes = _character_classes[points]
    followers = high[classes[high] == _FOLLOWER]
    run_starts = firsts(followers - np.arange(len(followers)))
    bases = np.maximum.accumulate(np.where(run_starts, followers - 1, -1))
    classes[followers] = np.where(bases < 0, TOUCHING, classes[bases])
    unspaced: Ints = leads[lead_classes == _UNSPACED]
    return unspaced


def touching(tokens: Tokens) -> Bools:
    """For each word but the first: whether it and the word before may be pieces of one word."""
    spaced = ~tokens.unspaced
    touches: Bools = (tokens.gap[1:-1] == TOUCHING) & spaced[1:] & spaced[:-1]
    return touches


def joins(tokens: Tokens) -> tuple[Ints, Ints]:
    """The ranges of words that also read as one word, since only markup lies between them."""
    edges = np.diff(touching(tokens), prepend=False, append=False).nonzero()[0]
    first, pieces = edges[0::2], edges[1::2] - edges[0::2] + 1
    starts, ends = [first], [first + pieces]
    for size in range(2, _LONGEST_SPLIT_CHAIN):
        split = (pieces > size) & (pieces <= _LONGEST_SPLIT_CHAIN)
        starts.append(ranges(first[split], pieces[split] - size + 1))
        ends.append(starts[-1] + size)
    return np.concatenate(starts), np.concatenate(ends)
