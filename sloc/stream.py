"""The input: running text as arrays, one entry for each word."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sloc.arrays import Bools, Ints

# What lies before a word, weakest first. A phrase may span anything below GLUE.
NOTHING = 0  # between the characters of a script without spaces
SPACE = 1
HYPHEN = 2
APOSTROPHE = 3
GLUE = 4  # punctuation with no space, as inside an address, a key or a file name
PAUSE = 5  # other punctuation
FIELD = 6  # the word starts a title, a paragraph or an attribute value
RECORD = 7
DOCUMENT = 8

SEPARATORS = ("", " ", "-", "'")


@dataclass(frozen=True)
class Stream:
    """Scripts written without spaces come one character to a word."""

    words: Ints  # indexes of `spellings`
    gaps: Ints
    languages: Ints  # indexes of `language_codes`, as the text declares them
    # The innermost element around each word. The caller will name a hit by a range of them.
    holders: Ints
    record_starts: Ints  # each record's first holder, and then the number of holders

    spellings: Sequence[str]
    folded: Sequence[str]  # of each spelling: without case and accents
    unspaced: Bools  # of each spelling
    language_codes: Sequence[str]

    fold: Callable[[str], str]
    stem: Callable[[str, Sequence[str]], list[str]]  # a language code and spellings, to stems
