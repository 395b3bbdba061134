"""Turns the text between operators into terms and phrases, with the documents' own tokenizer."""

import math
import re
from typing import Literal

from xmlsearch.query.tree import Fuzzy, Near, Phrase, Range, Term, Wildcard, Word
from xmlsearch.text import tokenizer
from xmlsearch.text.folding import exact, fold
from xmlsearch.text.intervals import read_days, read_number

# A question mark that ends a word is punctuation.
_WILDCARDS = re.compile(r"\*|\?+(?=[\w*])")
# Most queries are just this, and the tokenizer would be a tenth of their time.
_PLAIN_WORDS = re.compile(r"(?:[A-Za-z0-9À-ÖØ-öø-ɏ]++\*?+(?: ++|\Z))++")
_STARS = re.compile(r"\*\*+")
_ADDRESS = re.compile("[/=]")
_DATE = re.compile(r"\d{4}(-\d\d?){0,2}(T.*)?")
_HANGUL = re.compile("[\u1100-\u11ff\u3130-\u318f\uac00-\ud7af]")


def read_words(
    text: str, match: Literal["exact", "folded"], *, wildcards: bool = False
) -> list[tuple[Term, int]]:
    """Each term, with the most that may lie between it and the one before."""
    if _PLAIN_WORDS.fullmatch(text) and (wildcards or "*" not in text):
        return [(_term(word, match), tokenizer.PUNCTUATION) for word in text.split()]
    typed = text.encode()
    if wildcards and not (_ADDRESS.search(text) and "*" not in text):
        # Letters stand in for the wildcards, so that they stay inside their words.
        tokens = tokenizer.tokenize(
            _WILDCARDS.sub(lambda found: "x" * len(found[0]), text).encode()
        )
    else:
        tokens = tokenizer.tokenize(typed)
    starts, ends, unspaced = tokens.start.tolist(), tokens.end.tolist(), tokens.unspaced.tolist()
    gaps, touches = tokens.gap.tolist(), [False, *tokenizer.touching(tokens).tolist()]
    words: list[tuple[str, int]] = []
    for at, (start, end) in enumerate(zip(starts, ends, strict=True)):
        spelling = exact(typed[start:end].decode())
        if touches[at]:
            words[-1] = words[-1][0] + spelling, words[-1][1]
        elif at and unspaced[at] and unspaced[at - 1] and gaps[at] == tokenizer.TOUCHING:
            # Only Korean among these scripts puts spaces between its words.
            is_korean = _HANGUL.match(spelling)
            words.append((spelling, tokenizer.TOUCHING if is_korean else tokenizer.SPACE))
        else:
            words.append((spelling, tokenizer.PUNCTUATION))
    return [(_term(spelling, match), gap) for spelling, gap in words if spelling.strip("*")]


def _term(spelling: str, match: Literal["exact", "folded"]) -> Term:
    if "*" in spelling or "?" in spelling:
        return Wildcard(fold(_STARS.sub("*", spelling)))
    return Word(spelling, match)


def as_phrase(words: list[tuple[Term, int]]) -> Term | Phrase:
    if len(words) == 1:
        return words[0][0]
    terms, gaps = zip(*words, strict=True)
    return Phrase(terms, gaps[1:])


def as_near(words: list[tuple[Term, int]], slack: int) -> Term | Phrase | Near:
    """A run of unspaced characters stays together."""
    runs: list[list[tuple[Term, int]]] = []
    for word in words if slack else ():
        if runs and word[1] < tokenizer.PUNCTUATION:
            runs[-1].append(word)
        else:
            runs.append([word])
    return Near(tuple(map(as_phrase, runs)), slack) if runs[1:] else as_phrase(words)


def as_bare_word(word: Term | Phrase, edits: int | None) -> Term | Phrase:
    if not isinstance(word, Word) or word.match == "exact":
        return word
    return Word(word.spelling, "stemmed") if edits is None else Fuzzy(fold(word.spelling), edits)


def read_range(low: str, high: str) -> Range | None:
    """Two numbers or two dates, either of which may be `*`; a year serves as both."""
    numbers = [
        limit if end == "*" else read_number(end)
        for end, limit in ((low, -math.inf), (high, math.inf))
    ]
    if numbers[0] is not None and numbers[1] is not None:
        return Range(numbers[0], numbers[1], in_days=False)
    first, last = (_days(end) for end in (low, high))
    return Range(first[0], last[1], in_days=True) if first and last else None


def _days(end: str) -> tuple[float, float] | None:
    if end == "*":
        return -math.inf, math.inf
    if not _DATE.fullmatch(end):
        return None
    parts = end.partition("T")[0].split("-")
    days = read_days("-".join(part.zfill(2) for part in parts))
    # An impossible month or day would otherwise be read as the whole year.
    is_whole = days and str(days[0]).zfill(8).startswith("".join(part.zfill(2) for part in parts))
    return days if is_whole else None
