"""A concept in the engine's terms: as stems, as a query, and as words in the index."""

from collections.abc import Sequence
from functools import lru_cache
from typing import cast

from xmlsearch.index import Snapshot
from xmlsearch.index.hits import Hits
from xmlsearch.query import parse_query
from xmlsearch.query.parser import OPERATORS
from xmlsearch.query.tree import Text
from xmlsearch.query.words import as_phrase, read_words
from xmlsearch.text.folding import fold
from xmlsearch.text.stemming import stems


@lru_cache(maxsize=4096)
def as_query(concept: str) -> tuple[str, Text]:
    """A concept as it would be typed, and its tree. A single word finds its inflections too."""
    is_word = concept.isalnum() and concept not in OPERATORS
    typed = concept if is_word else f'"{concept}"'
    return typed, cast(Text, parse_query(typed, lambda _: False, tagged=False).query)


def stem_words(language: str, spellings: Sequence[str]) -> list[str]:
    """One stem for each spelling; its folded form if the language has no stemmer."""
    found = list(map(fold, spellings))
    for stem, at in sorted(zip(*stems(language, spellings), strict=True), reverse=True):
        found[at] = stem or found[at]
    return found


def occurs(snapshot: Snapshot, concept: str) -> bool:
    """Whether these very words are in any live document."""
    phrase = as_phrase(read_words(concept, "folded"))
    return Hits(snapshot, phrase, None).total > 0
