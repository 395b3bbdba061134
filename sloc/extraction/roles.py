"""Tells content words from the rest, in whatever language each passage turns out to be.

Two published lists are used. Snowball's holds only grammar. The stopwords-iso lists cover
more languages but also hold words like "system" and "Gott", so theirs count as weak, not void.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import stopwordsiso
from scipy import sparse
from whoosh.lang.stopwords import stoplists

from sloc.arrays import Bools, Ints, count_distinct
from sloc.extraction.units import numbered
from sloc.stream import APOSTROPHE, FIELD, GLUE, HYPHEN, Stream

VOID = 0  # numbers, identifiers, boilerplate
GRAMMAR = 1  # may link two words of a phrase
WEAK = 2  # may be part of a phrase
INFLECTED = 3  # counts towards its stem's concept, but cannot be that concept's name
CONTENT = 4
CHARACTER = 5  # of a script without spaces

_LONGEST_WORD = 32
_NAME_WITH_DIGITS = re.compile(r"(?=.{3,7}$)[^\W\d]+\d\d?(?:[^\W\d]+\d?)?")  # p53, CD4, H1N1
_ROMAN_NUMERAL = re.compile(r"x{0,3}(?:ix|iv|v?i{0,3})")
_ENGLISH_MODIFIER = ("ed", "ly")


@dataclass(frozen=True)
class Words:
    roles: Ints  # at each position
    terms: Ints  # at each position: the number of its stem
    stems: list[str]  # of each spelling
    languages: list[str]  # the commonest first


@cache
def stop_lists(fold: Callable[[str], str]) -> dict[str, dict[str, int]]:
    """For each language, the role of each listed word."""
    return {
        code: dict.fromkeys(map(fold, stopwordsiso.stopwords(code)), WEAK)
        | dict.fromkeys(map(fold, stoplists.get(code, ())), GRAMMAR)
        for code in sorted(stopwordsiso.langs())
    }


@cache
def _listing_languages(fold: Callable[[str], str]) -> dict[str, list[int]]:
    listing: dict[str, list[int]] = {}
    for language, listed in enumerate(stop_lists(fold).values()):
        for word in listed:
            if len(word) > 1 and word.isalpha():
                listing.setdefault(word, []).append(language)
    return listing


def _detect_languages(stream: Stream, units: Ints) -> tuple[Ints, list[str]]:
    """Each word's language. A unit whose stop words plainly belong to another one overrules."""
    listed_codes = list(stop_lists(stream.fold))
    codes = list(dict.fromkeys([*listed_codes, *stream.language_codes]))
    declared = np.array([codes.index(code) for code in stream.language_codes])[stream.languages]
    listing = _listing_languages(stream.fold)
    pairs = [(at, code) for at, word in enumerate(stream.folded) for code in listing.get(word, ())]
    words, languages = np.array(pairs, np.int32).reshape(-1, 2).T
    lists = sparse.csr_array(
        (np.ones(len(words), np.int16), (words, languages)), (len(stream.folded), len(codes))
    )
    seen = np.diff(lists.indptr)[stream.words] > 0
    present = sparse.csr_array(
        (np.ones(seen.sum(), np.bool_), (units[seen], stream.words[seen])),
        (units[-1] + 1, len(stream.folded)),
    )
    votes = (present.astype(np.int16) @ lists).toarray()
    best, most = votes.argmax(1)[units], votes.max(1)[units]
    overruled = most >= 1.5 * votes[units, declared] + 2
    return np.where(overruled, best, declared), codes


def _shape_role(spelling: str, folded: str) -> int:
    if not folded.isalpha() and any(map(str.isnumeric, folded)):
        return CONTENT if _NAME_WITH_DIGITS.fullmatch(folded) else VOID
    if len(folded) > _LONGEST_WORD:
        return VOID
    short = len(folded) == 1 or (len(folded) == 2 and not spelling.isupper())
    return WEAK if short or _ROMAN_NUMERAL.fullmatch(folded) else CONTENT


def _stem_each(stream: Stream, languages: Ints, codes: Sequence[str]) -> list[str]:
    stems = list(stream.folded)
    for language in np.unique(languages[languages >= 0]):
        chosen = np.flatnonzero(languages == language).tolist()
        found = stream.stem(codes[language], [stream.spellings[at] for at in chosen])
        for at, stem in zip(chosen, found, strict=True):
            stems[at] = stem
    return stems


def classify(stream: Stream, units: Ints) -> Words:
    """The role and the stem of every word."""
    size = len(stream.spellings)
    languages, codes = _detect_languages(stream, units)
    totals = np.bincount(languages)
    present = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]

    # A spelling is stemmed in the commonest language that it occurs in.
    home = np.full(size, -1)
    for language in present[::-1]:
        home[stream.words[languages == language]] = language
    stems = _stem_each(stream, home, codes)
    numbers: dict[str, int] = {}
    terms = np.array([numbers.setdefault(stem, len(numbers)) for stem in stems], np.int32)

    shapes = np.array(list(map(_shape_role, stream.spellings, stream.folded)), np.uint8)
    roles = shapes[stream.words]
    topical = _find_topical(stream, units)
    for language in present:
        here = np.flatnonzero(languages == language)
        used, local = np.unique(stream.words[here], return_inverse=True)
        listed = stop_lists(stream.fold).get(codes[language], {})
        found = np.array([listed.get(stream.folded[at], CONTENT) for at in used.tolist()])
        found[(found == WEAK) & topical[used]] = CONTENT
        if codes[language] == "en":
            modifies = [_is_english_modifier(stream.folded[at], stems[at]) for at in used.tolist()]
            found[(found == CONTENT) & modifies] = INFLECTED
        roles[here] = np.minimum(roles[here], found[local])

    # A stem that mostly stands for stop words would find those: "Langs", "uses".
    stem_at = terms[stream.words]
    is_weak = np.bincount(stem_at, roles <= WEAK) > 0.7 * np.bincount(stem_at)
    roles[is_weak[stem_at] & (roles > WEAK)] = WEAK
    roles[stream.unspaced[stream.words]] = CHARACTER
    _void_fragments(roles, stream)
    roles[_find_codes(stream, stem_at)] = VOID
    common = [codes[at] for at in present if totals[at] >= 0.02 * len(languages)]
    return Words(roles, stem_at, stems, common)


def _is_english_modifier(word: str, stem: str) -> bool:
    """True of "treated" and "rapidly", but not of "speed" and "family"."""
    return word.endswith(_ENGLISH_MODIFIER) and not stem.endswith(("ed", "li", "ly"))


def _find_topical(stream: Stream, units: Ints) -> Bools:
    """The spellings that come in bursts: where one occurs it recurs, as a subject does."""
    size = len(stream.spellings)
    occurrences = np.bincount(stream.words, minlength=size)
    # Units of unequal length count for fewer equal ones.
    sizes = np.bincount(units).astype(np.float64)
    unit_count = sizes.sum() ** 2 / (sizes**2).sum()
    by_chance = unit_count * -np.expm1(-occurrences / unit_count)
    in_units = count_distinct(stream.words, units, size)
    topical: Bools = (by_chance >= 1.5 * in_units) & (in_units >= 3)
    return topical


def _void_fragments(roles: Ints, stream: Stream) -> None:
    """Demotes the pieces of addresses and keys, and what an apostrophe cuts off."""
    gaps, spaced = stream.gaps, roles != CHARACTER
    glued = (gaps == GLUE) & spaced & np.roll(spaced, 1)
    chain = ((gaps != HYPHEN) & ~glued).cumsum()
    roles[np.bincount(chain, glued)[chain] > 0] = VOID
    elided = np.flatnonzero(gaps == APOSTROPHE)
    short = np.array([len(word) <= 2 for word in stream.folded])
    roles[elided[short[stream.words[elided]]]] = GRAMMAR


def _looks_like_code(spelling: str) -> bool:
    if not spelling.isascii() or (spelling.istitle() and spelling.isalpha() and spelling[1:]):
        return False
    return not spelling.isalpha() or len(spelling) <= (5 if spelling.isupper() else 3)


def _find_codes(stream: Stream, terms: Ints) -> Bools:
    """Words like "OCLCF" and "eng": all but never found outside fields that hold only codes."""
    coded = np.array(list(map(_looks_like_code, stream.spellings)))[stream.words]
    fields = numbered(stream.gaps, FIELD)
    sizes = np.bincount(fields)
    in_code_field = ((np.bincount(fields, coded) >= 0.75 * sizes) & (sizes <= 12))[fields]
    return (np.bincount(terms, in_code_field) >= 0.9 * np.bincount(terms))[terms]
