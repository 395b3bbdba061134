"""Snowball stems. Two words are inflections of each other when they share a stem."""

import threading
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from operator import ne

import Stemmer

from xmlsearch.text.folding import fold_each

_NORWEGIAN = {"nb": "no", "nn": "no", "nob": "no", "nno": "no"}
_local = threading.local()  # a stemmer serves one thread at a time


def language_code(declared: str) -> str:
    """The primary subtag of an `xml:lang`: "de" for "DE-at"."""
    code = declared.strip().lower().replace("_", "-").partition("-")[0]
    return _NORWEGIAN.get(code, code)


@lru_cache(maxsize=1024)
def has_stemmer(language: str) -> bool:
    try:
        Stemmer.Stemmer(language)
    except KeyError, UnicodeError:
        return False
    return True


def stems(language: str, spellings: Sequence[str]) -> tuple[list[str], list[int]]:
    """Folded stems, and for each the index of its spelling.

    An accented word has the stem of its plain form too, so that it is found from a keyboard
    without the accents. Words with digits have none.
    """
    if not has_stemmer(language):
        return [], []
    if language not in vars(_local):
        vars(_local)[language] = Stemmer.Stemmer(language, 0)
    stemmer = vars(_local)[language]
    of = [at for at, word in enumerate(spellings) if word.isascii() and word.isalpha()]
    found = stemmer.stemWords([spellings[at].lower() for at in of])
    others = [at for at, word in enumerate(spellings) if not word.isascii()]
    if others := [at for at in others if not any(map(str.isdigit, spellings[at]))]:
        words = [spellings[at] for at in others]
        lowered = [unicodedata.normalize("NFKC", word).lower() for word in words]
        folded = fold_each(words)
        differs = list(map(ne, lowered, folded, strict=True))
        stemmed = fold_each(stemmer.stemWords([*lowered, *compress(folded, differs)]))
        pairs = dict.fromkeys(zip(stemmed, [*others, *compress(others, differs)], strict=True))
        found += [stem for stem, _ in pairs]
        of += [at for _, at in pairs]
    return found, of
