"""A lenient recursive-descent parser.

From tightest to loosest: `-` and NOT, AND, OR, then words side by side. So `oak OR elm -ash` is
`(oak OR elm) AND NOT ash`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from xmlsearch import limits
from xmlsearch.documents.tagpath import TagPath, read_tag_path
from xmlsearch.limits import Refusal
from xmlsearch.query import tree, words
from xmlsearch.query.tree import EVERYTHING, And, InRecord, Not, Or, Query, Scope
from xmlsearch.text.markers import without_markers

IN_RECORD = "in-record"
MOST_EDITS = 2
OPERATORS = "AND", "OR", "NOT"
QUOTES = '"“”„‟＂'
_NEXT = re.compile(rf"\s*(?=({'|'.join(OPERATORS)})(?![^\s(){QUOTES}])|)")
_MINUS = re.compile(r"(?<![^\s(:])-(?![\s)-]|$)")
_PHRASE = re.compile(rf"(=?)[{QUOTES}]([^{QUOTES}]*)[{QUOTES}](?:~([0-9]{{1,6}}))?")
_RANGE = re.compile(r"\[\s*([^\s\]]+)\s+(?:TO|to)\s+([^\s\]]+)\s*\]")
# Brackets and a quote inside a word belong to it: f(x), a DOI, a Hebrew abbreviation.
_WORD = re.compile(rf'[^\s(){QUOTES}](?:[^\s(){QUOTES}]|\([^\s()]*\)|(?<=\w)"(?=\w))*')
_FUZZY = re.compile(r"(.*\w)~([0-9]{0,6})")
_TAG = re.compile(rf"(?:[^\s:()\[{QUOTES}]++|\[[^\]]*\])++:(?![\s)]|$)")


@dataclass
class ParsedQuery:
    query: Query = EVERYTHING
    notices: list[str] = field(default_factory=list)
    unknown_tags: list[str] = field(default_factory=list)  # names before a colon that were text


def parse_query(text: str, is_known: Callable[[TagPath], bool], *, tagged: bool) -> ParsedQuery:
    """`is_known` tells tags from other words before a colon. Raises Refusal past a limit only."""
    limits.check_length("The query", text)
    parser = _Parser(without_markers(text), is_known)
    query = parser.sequence(depth=0, tagged=tagged, enclosed=False)
    if query and len(text) > limits.QUERY_WORDS and tree.count_terms(query) > limits.QUERY_WORDS:
        raise Refusal(f"The query is over the limit of {limits.QUERY_WORDS} words.")
    if query is None and text.strip():
        parser.notices.append("The query has no letters or digits to search for.")
    return ParsedQuery(
        query or EVERYTHING, list(dict.fromkeys(parser.notices)), parser.unknown_tags
    )


def _joined(kind: type[And | Or], queries: list[Query | None]) -> Query | None:
    if len(queries) == 1:
        return queries[0]
    flat = {
        inner: None
        for query in filter(None, queries)
        for inner in (query.queries if isinstance(query, kind) else [query])
    }
    return kind(tuple(flat)) if len(flat) > 1 else next(iter(flat), None)


class _Parser:
    """Each method returns None for a stretch with no words in it."""

    def __init__(self, text: str, is_known: Callable[[TagPath], bool]) -> None:
        self._text = text
        self._move(0)
        self._is_known = is_known
        self.notices: list[str] = []
        self.unknown_tags: list[str] = []

    def sequence(self, depth: int, tagged: bool, enclosed: bool) -> Query | None:
        queries = []
        while self._next:
            if self._next != ")":
                queries.append(self._chain("OR", depth, tagged))
                continue
            self._move(self._at + 1)
            if enclosed:
                return _joined(And, queries)
            self.notices.append("A closing bracket with no opening one was ignored.")
        if enclosed:
            self.notices.append("A bracket was left open, and was closed at the end.")
        return _joined(And, queries)

    def _move(self, to: int) -> None:
        """Goes on past any white space, and notes the character and the operator that are next."""
        found = _NEXT.match(self._text, to)
        assert found
        self._at = at = found.end()
        self._next, self._operator = self._text[at : at + 1], found[1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._move(found.end())
        return found

    def _chain(self, operator: str, depth: int, tagged: bool) -> Query | None:
        queries = []
        while True:
            is_or = operator == "OR"
            queries.append(self._chain("AND", depth, tagged) if is_or else self._one(depth, tagged))
            if self._operator != operator:
                break
            self._move(self._at + len(operator))
        if len(queries) > 1 and None in queries:
            self.notices.append(f"{operator} needs a word on each side, and was ignored.")
        return _joined(Or if operator == "OR" else And, queries)

    def _one(self, depth: int, tagged: bool) -> Query | None:
        if depth > limits.QUERY_NESTING:
            raise Refusal(
                f"The query is over the limit of {limits.QUERY_NESTING} levels of nesting."
            )
        operator = self._operator
        if self._next in ("", ")") or operator in ("AND", "OR"):
            return None
        if operator or (self._next == "-" and _MINUS.match(self._text, self._at)):
            self._move(self._at + len(operator or "-"))
            inner = self._one(depth + 1, tagged)
            if operator and inner is None:
                self.notices.append("NOT needs a word after it, and was ignored.")
            return inner and Not(inner)
        if self._next == "(":
            self._move(self._at + 1)
            return self.sequence(depth + 1, tagged, enclosed=True)
        if self._text.startswith(IN_RECORD + ":", self._at):
            self._move(self._at + len(IN_RECORD) + 1)
            inner = self._operand(depth, tagged=False)
            return inner and InRecord(inner)
        if ":" in self._text and (tag := self._tag()):
            return Scope(tag, self._operand(depth, tagged=True) or EVERYTHING)
        return (self._range(tagged) if self._next == "[" else None) or self._phrase_or_word()

    def _operand(self, depth: int, tagged: bool) -> Query | None:
        """After a colon, OR is a word (Oregon), and a minus belongs to a number."""
        if self._operator or re.match(r"-[0-9]|\*(?![^\s)])", self._text[self._at :]):
            notices = len(self.notices)
            query = self._phrase_or_word()
            del self.notices[notices:]
            return query
        return self._one(depth + 1, tagged)

    def _tag(self) -> TagPath | None:
        """The tag path before a colon, if there is one. `dc:title:fig` has two colons."""
        first = _TAG.match(self._text, self._at)
        if not first:
            return None
        second = _TAG.match(self._text, first.end())
        for found in filter(None, [second, first]):
            path, rest = read_tag_path(self._text[self._at : found.end() - 1])
            is_prefixed = found is second and not self._text.startswith("/", found.start())
            if path and not rest and (found is first or is_prefixed) and self._is_known(path):
                self._move(found.end())
                return path
        self.unknown_tags.append(first[0][:-1])
        return None

    def _range(self, tagged: bool) -> Query | None:
        found = _RANGE.match(self._text, self._at)
        limits = found and words.read_range(found[1], found[2])
        if found and limits and tagged:
            self._move(found.end())
            return limits
        if found and " TO " in found[0]:
            self.notices.append(
                "A range needs a tag, and numbers or dates: year:[1990 TO 1999]. "
                f"{found[0]} was read as words."
            )
        return None

    def _phrase_or_word(self) -> Query | None:
        match: Literal["exact", "folded"] = "exact" if self._next == "=" else "folded"
        if phrase := self._take(_PHRASE):
            found = words.read_words(phrase[2], match)
            return words.as_near(found, int(phrase[3] or 0)) if found else None
        word = self._take(_WORD)
        if not word:
            self._move(self._at + 1)
            self.notices.append("A quotation mark with no partner was ignored.")
            return None
        fuzzy = _FUZZY.fullmatch(word[0])
        edits = int(fuzzy[2] or MOST_EDITS) if fuzzy else None
        if edits and edits > MOST_EDITS:
            self.notices.append(f"A word can be at most {MOST_EDITS} edits away; ~2 was used.")
            edits = MOST_EDITS
        found = words.read_words(fuzzy[1] if fuzzy else word[0], match, wildcards=True)
        if match == "exact" and any(isinstance(term, tree.Wildcard) for term, _ in found):
            self.notices.append("A word with a wildcard matches in any case and with any accents.")
        return words.as_bare_word(words.as_phrase(found), edits) if found else None
