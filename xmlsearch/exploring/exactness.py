"""Turns a query's exact spelling on and off, in its text, so that links and exports follow."""

import re

from xmlsearch.query.parser import QUOTES

_PIECE = re.compile(
    rf"""(?P<scope>-?(?:(?:[^\s:()\[{QUOTES}]|\[[^\]]*\])++:(?=\S))*+)=?
    (?P<text>[{QUOTES}][^{QUOTES}]*[{QUOTES}]\S*?(?=[\s)]|$)|\[[^\]]*\]|[^\s()]*)""",
    re.VERBOSE,
)
_HAS_NO_SPELLING = re.compile(r"(AND|OR|NOT|\W*|\[.*|[^\s\"]*(\*|\?\w|~).*)$")


def with_exact_spelling(q: str, exact: bool) -> str:
    """The same query with or without "=" before each of its words and phrases."""

    def rewritten(piece: re.Match[str]) -> str:
        if _HAS_NO_SPELLING.match(piece["text"]):
            return piece[0]
        return piece["scope"] + "=" * exact + piece["text"]

    return _PIECE.sub(rewritten, q)
