"""Which of a block's keyword terms a word, a wildcard or a misspelling stands for."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from xmlsearch import limits
from xmlsearch.arrays import Ints
from xmlsearch.index.block import Block
from xmlsearch.index.codec import BEFORE_TERM
from xmlsearch.query.tree import Fuzzy, Term, Wildcard, Word
from xmlsearch.text.folding import fold
from xmlsearch.text.stemming import stems

_ANY_BYTES = rb"[^\x00\x01]*"
_ONE_CHARACTER = rb"[^\x00\x01\x80-\xbf][\x80-\xbf]*+"


class Forms(NamedTuple):
    """Term numbers: of the word itself, and of its looser forms by the language they hold in.

    Those under None hold wherever they occur.
    """

    own: Sequence[int] | Ints
    loose: dict[str | None, list[int]]


def forms(block: Block, term: Term, languages: Iterable[str] | None = None) -> Forms:
    """Inflections are sought in these languages, or in all of the block's."""
    match term:
        case Word(spelling, "exact"):
            number = block.reader.keywords.number(keyword_term(spelling).encode())
            return Forms([] if number is None else [number], {})
        case Word(spelling, match):
            own = spellings_of(block, fold(spelling))
            if match != "stemmed":
                return Forms(own, {})
            spoken = block.languages if languages is None else languages
            return Forms(own, _inflections(block, spelling, own, spoken))
        case Fuzzy(folded, edits):
            own = spellings_of(block, folded)
            near = [number for number in similar(block, folded, edits) if number not in own]
            return Forms(own, {None: near} if near else {})
        case Wildcard(pattern):
            return Forms(_expand(block, pattern), {})


def spellings_of(block: Block, folded: str) -> range:
    return block.reader.keywords.starting(folded.encode() + b"\0")


def keyword_term(spelling: str) -> str:
    folded = fold(spelling)
    return f"{folded}\0" if folded == spelling else f"{folded}\0{spelling}"


def folded_and_spelling(term: bytes) -> tuple[str, str]:
    folded, _, spelling = term.decode().partition("\0")
    return folded, spelling or folded


def _inflections(
    block: Block, spelling: str, own: range, languages: Iterable[str]
) -> dict[str | None, list[int]]:
    inflections: dict[str | None, set[int]] = {}
    for language in languages:
        for stem in _stems(language, spelling):
            for form in block.reader.array("stem", f"{language}\0{stem}").tolist():
                number, is_shared = divmod(form, 2)
                if number not in own:
                    inflections.setdefault(language if is_shared else None, set()).add(number)
    return {language: list(numbers) for language, numbers in inflections.items()}


@lru_cache(maxsize=256)  # each block asks in turn
def _stems(language: str, spelling: str) -> list[str]:
    return stems(language, [spelling])[0]


def similar(block: Block, folded: str, edits: int, prefix: str = "") -> list[int]:
    """The terms within so many insertions, deletions, replacements or swaps of a word."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    keywords, longest = block.reader.keywords, len(folded.encode()) + 4 * edits
    numbers, words = keywords.heads(
        keywords.starting(prefix.encode()), len(folded) - edits, longest
    )
    found = process.extract(folded, words, scorer=OSA.distance, score_cutoff=edits, limit=None)
    return [int(numbers[at]) for _, _, at in found]


def _expand(block: Block, pattern: str) -> Sequence[int] | Ints:
    keywords = block.reader.keywords
    prefix = pattern.partition("*")[0].partition("?")[0]
    numbers: range | Ints = keywords.starting(prefix.encode())
    if pattern != prefix + "*" and isinstance(numbers, range):
        numbers = keywords.matching(_as_regex(pattern), numbers)
    if len(numbers) > limits.WILDCARD_WORDS:
        raise limits.Refusal(
            f"{pattern} stands for more spellings than the limit of {limits.WILDCARD_WORDS:,}. "
            "Give more of the word."
        )
    return numbers


def _as_regex(pattern: str) -> re.Pattern[bytes]:
    first, *rest = (
        _ONE_CHARACTER.join(re.escape(letters.encode()) for letters in part.split("?"))
        for part in pattern.split("*")
    )
    if not rest:
        return re.compile(BEFORE_TERM + first + b"\0")
    *middle, last = rest
    if not first and not middle:
        return re.compile(last + b"\0")  # starting with a literal lets the engine skip ahead
    # The earliest match of each middle part is always good enough, so none is retried.
    skips = b"".join(b"(?>" + _ANY_BYTES + b"?" + part + b")" for part in middle)
    return re.compile(BEFORE_TERM + first + skips + _ANY_BYTES + last + b"\0")
