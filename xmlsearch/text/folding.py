"""The two forms of a word: its exact spelling, and the folded form that searches compare."""

import re
import unicodedata
from collections.abc import Sequence

_INVISIBLE = re.compile(
    "[\u00ad\u034f\u180b-\u180d\u200c-\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]"
)
_DIACRITICS = "\u0300-\u036f\u0483-\u0487\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"
_IOTA_SUBSCRIPT = "\u0345"  # folding the case would make it a letter
_HEBREW_POINTS = "\u0591-\u05c7"
_ARABIC_POINTS = "\u0610-\u061a\u0640\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06e4\u06e7-\u06ed"
# In Cyrillic, й ў ї ѓ ќ are letters of their own. The hamza and madda go only from an alef.
_FOLDED_MARKS = re.compile(
    f"[{_DIACRITICS}{_HEBREW_POINTS}{_ARABIC_POINTS}\u0653-\u0655 ]"
    "(?<![иу]\u0306|і\u0308|[гк]\u0301)(?:(?<![\u0653-\u0655])|(?<=\u0627.))"
)
# Letters that Unicode does not take apart.
_PLAIN_LETTERS = (
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ŧ": "t", "ı": "i", "ƀ": "b", "ɨ": "i"}
    | {"æ": "ae", "œ": "oe", "ꝛ": "r", "ٱ": "ا", "·": ""}
    | {"\u05f0": "\u05d5\u05d5", "\u05f1": "\u05d5\u05d9", "\u05f2": "\u05d9\u05d9"}  # Yiddish
)
_WHOLE_LETTERS = re.compile(f"[{''.join(_PLAIN_LETTERS)}]")


def exact(word: str) -> str:
    """The spelling a reader sees: composed, and without soft hyphens and the like."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", word))


def fold(word: str) -> str:
    """An exact spelling without case, accents, vowel points, ligatures and width."""
    return word.lower() if word.isascii() else _plain(word) or word


def fold_each(words: Sequence[str]) -> list[str]:
    """`fold` of many words that are not ASCII, several times sooner than one by one."""
    plain = _plain("\n".join(words)).split("\n")
    return [folded or word for folded, word in zip(plain, words, strict=False)]


def _plain(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text).replace(_IOTA_SUBSCRIPT, "")
    plain = _FOLDED_MARKS.sub("", unicodedata.normalize("NFKD", decomposed.casefold()))
    plain = _WHOLE_LETTERS.sub(lambda found: _PLAIN_LETTERS[found[0]], plain)
    return unicodedata.normalize("NFC", plain)
