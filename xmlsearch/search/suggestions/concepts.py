"""A concept in the engine's terms: as stems, as a query, and as words in the index."""

from collections.abc import Sequence

from xmlsearch.index import Snapshot
from xmlsearch.index.hits import Hits
from xmlsearch.query.parser import OPERATORS
from xmlsearch.query.tree import Text
from xmlsearch.query.words import as_bare_word, as_phrase, read_words
from xmlsearch.text.folding import fold
from xmlsearch.text.stemming import stems


def as_query(concept: str) -> tuple[str, Text]:
    """A concept as it would be typed, and its tree. A single word finds its inflections too."""
    words = as_phrase(read_words(concept.replace("-", " ").replace("'", " "), "folded"))
    if concept.isalnum() and concept not in OPERATORS:
        return concept, as_bare_word(words, None)
    return f'"{concept}"', words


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
