"""Suggestions for a search. sLoc proposes concepts; the index has the last word on each.

A concept is shown only once the search that it leads to has been counted, so a neighborhood that
lags behind its collection can never show deleted text or lead to nothing.
"""

from xmlsearch.search.suggestions.confirming import suggest, widen

__all__ = ["suggest", "widen"]
