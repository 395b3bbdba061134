"""Stop words, and the language that each passage turns out to be in.

Two published lists are used. Snowball's holds only grammar. The stopwords-iso lists cover
more languages but also hold words like "system" and "Gott", so theirs count as weak, not void.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
import stopwordsiso
from scipy import sparse
from whoosh.lang.stopwords import stoplists

from sloc.arrays import Ints
from sloc.extraction.units import numbered
from sloc.stream import DOCUMENT, Stream


@cache
def stop_lists(fold: Callable[[str], str]) -> dict[str, dict[str, bool]]:
    """For each language, its listed words, and whether each is sure to be only grammar."""
    return {
        code: dict.fromkeys(map(fold, stopwordsiso.stopwords(code)), False)
        | dict.fromkeys(map(fold, stoplists.get(code, ())), True)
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


def detect_languages(stream: Stream, units: Ints) -> tuple[Ints, list[str]]:
    """Each word's language, as an index of the codes.

    Most text declares none, so its stop words overrule: first a whole document's, which settles
    it for records too short to tell, and then each unit's.
    """
    codes = list(dict.fromkeys([*stop_lists(stream.fold), *stream.language_codes]))
    declared = np.array([codes.index(code) for code in stream.language_codes])[stream.languages]
    listing = _listing_languages(stream.fold)
    pairs = [(at, code) for at, word in enumerate(stream.folded) for code in listing.get(word, ())]
    words, languages = np.array(pairs, np.int32).reshape(-1, 2).T
    lists = sparse.csr_array(
        (np.ones(len(words), np.int32), (words, languages)), (len(stream.folded), len(codes))
    )
    seen = np.flatnonzero(np.diff(lists.indptr)[stream.words])
    present = sparse.csr_array(
        (np.ones(len(seen), np.bool_), (units[seen], stream.words[seen])),
        (units[-1] + 1, len(stream.folded)),
    )
    votes = (present.astype(np.int32) @ lists).toarray()

    documents = numbered(stream.gaps, DOCUMENT)
    first_units = units[stream.gaps >= DOCUMENT]
    is_usual = declared == np.bincount(declared).argmax()
    assumed = np.where(
        is_usual, _overrule(np.add.reduceat(votes, first_units), documents, declared, 2), declared
    )
    found = _overrule(votes, units, assumed, 2)
    # Less evidence is needed for a language that much of the text is in.
    is_common = np.bincount(found, minlength=len(codes)) >= 0.05 * len(found)
    return np.where(is_common[found], _overrule(votes * is_common, units, found, 1), found), codes


def _overrule(votes: Ints, voters: Ints, assumed: Ints, margin: int) -> Ints:
    """Each word's language: its voter's best one, if that is well ahead of the assumed."""
    ahead = votes.max(1)[voters] >= 1.5 * votes[voters, assumed] + margin
    return np.where(ahead, votes.argmax(1)[voters], assumed)
