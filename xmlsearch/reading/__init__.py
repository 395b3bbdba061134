"""A record, or a list of records, as pages to read. Nothing here knows Django.

`locate` turns an address into a `Location`, and `open_page` gives one page of it with the query's
matches marked. The work is bounded by the size of a page, not of the record or its file.
"""

from xmlsearch.reading.location import Location, NotFound, locate
from xmlsearch.reading.page import Page, open_page

__all__ = ["Location", "NotFound", "Page", "locate", "open_page"]
