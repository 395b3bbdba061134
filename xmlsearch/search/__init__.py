"""One search, one result. The page, the API, the export and the terminal all render it.

`search` gives the usual result. `Search` is the evaluated request behind it, for other views of
the same hits.
"""

from xmlsearch.search.answer import search
from xmlsearch.search.evaluation import Search
from xmlsearch.search.request import Request
from xmlsearch.search.result import Hit, Result

__all__ = ["Hit", "Request", "Result", "Search", "search"]
