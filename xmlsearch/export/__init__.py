"""Every hit of a search as a stream of CSV, JSON Lines or XML, in document order.

Hits are read in batches of bounded size, so memory does not grow with the text exported.
Nothing internal or excluded is ever written.
"""

from xmlsearch.export.batches import Export
from xmlsearch.export.formats import FORMATS, Format

__all__ = ["FORMATS", "Export", "Format"]
