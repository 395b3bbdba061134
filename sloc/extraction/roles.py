"""Tells content words from the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sloc.arrays import Bools, Ints, count_distinct
from sloc.extraction.languages import detect_languages, stop_lists
from sloc.extraction.units import numbered
from sloc.stream import APOSTROPHE, FIELD, GLUE, HYPHEN, Stream

VOID = 0  # numbers, identifiers, boilerplate
GRAMMAR = 1  # may link two words of a phrase
WEAK = 2  # may be part of a phrase
INFLECTED = 3  # counts towards its stem's concept, but cannot be that concept's name
CONTENT = 4
CHARACTER = 5  # of a script without spaces

_LISTED = {True: GRAMMAR, False: WEAK, None: CONTENT}
_LONGEST_WORD = 32
_NAME_WITH_DIGITS = re.compile(r"(?=.{3,7}$)[^\W\d]+\d\d?(?:[^\W\d]+\d?)?")  # p53, CD4, H1N1
_ROMAN_NUMERAL = re.compile(r"x{0,3}(?:ix|iv|v?i{0,3})")
_CODE = re.compile(r"\w*\d\w*|[A-Z]{1,5}|[a-z]|[b-df-hj-np-tv-xz]+", re.ASCII)
_ENGLISH_MODIFIER = ("ed", "ly")


@dataclass(frozen=True)
class Words:
    roles: Ints  # at each position
    terms: Ints  # at each position: the number of its stem
    stems: list[str]  # of each spelling
    languages: list[str]  # the commonest first


def _shape_role(spelling: str, folded: str) -> int:
    if not folded.isalpha() and any(map(str.isnumeric, folded)):
        return CONTENT if _NAME_WITH_DIGITS.fullmatch(folded) else VOID
    if len(folded) > _LONGEST_WORD:
        return VOID
    short = len(folded) == 1 or (len(folded) == 2 and not spelling.isupper())
    return WEAK if short or _ROMAN_NUMERAL.fullmatch(folded) else CONTENT


def _stem_each(stream: Stream, languages: Ints, codes: Sequence[str]) -> list[str]:
    stems = list(stream.folded)
    for language in np.unique(languages[languages >= 0]).tolist():
        chosen = np.flatnonzero(languages == language).tolist()
        found = stream.stem(codes[language], [stream.spellings[at] for at in chosen])
        for at, stem in zip(chosen, found, strict=True):
            stems[at] = stem
    return stems


def classify(stream: Stream, units: Ints) -> Words:
    """The role and the stem of every word."""
    size = len(stream.spellings)
    languages, codes = detect_languages(stream, units)
    totals = np.bincount(languages)
    present = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]

    # A spelling is stemmed in the commonest language that it occurs in.
    home = np.full(size, -1)
    for language in present[::-1]:
        home[stream.words[languages == language]] = language
    stems = _stem_each(stream, home, codes)
    numbers: dict[str, int] = {}
    terms = np.array([numbers.setdefault(stem, len(numbers)) for stem in stems], np.int32)

    shapes = np.array(
        list(map(_shape_role, stream.spellings, stream.folded, strict=True)), np.uint8
    )
    roles = shapes[stream.words]
    is_acronym = np.array([len(word) <= 3 and word.isupper() for word in stream.spellings])
    topical = _find_topical(stream, units) | is_acronym
    for language in present:
        here = np.flatnonzero(languages == language)
        used, local = np.unique(stream.words[here], return_inverse=True)
        listed = stop_lists(stream.fold).get(codes[language], {})
        found = np.array([_LISTED[listed.get(stream.folded[at])] for at in used.tolist()])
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
    roles[_find_labels(stream, roles, stem_at)] = WEAK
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


def _find_labels(stream: Stream, roles: Ints, terms: Ints) -> Bools:
    """Words like "Fig" and "doi", which are there to introduce a number or a key."""
    introduces = np.roll((roles == VOID) & (stream.gaps != HYPHEN) & (stream.gaps < FIELD), -1)
    is_label = np.bincount(terms, introduces) >= np.maximum(10, 0.75 * np.bincount(terms))
    return is_label[terms] & (roles > WEAK) & (roles != CHARACTER)


def _find_codes(stream: Stream, terms: Ints) -> Bools:
    """Words like "OCLCF" and "txt": all but never found outside fields that hold only codes."""
    coded = np.array([bool(_CODE.fullmatch(word)) for word in stream.spellings])[stream.words]
    fields = numbered(stream.gaps, FIELD)
    sizes = np.bincount(fields)
    in_code_field = ((np.bincount(fields, coded) >= 0.6 * sizes) & (sizes <= 12))[fields]
    return (np.bincount(terms, in_code_field) >= 0.9 * np.bincount(terms))[terms]
