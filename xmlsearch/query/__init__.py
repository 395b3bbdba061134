"""Query text to a tree. Any text gives a tree; what had to be guessed comes back as notices."""

from xmlsearch.query.parser import ParsedQuery, parse_query

__all__ = ["ParsedQuery", "parse_query"]
