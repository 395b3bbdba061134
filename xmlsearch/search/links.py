"""The address of a hit, relative to the site's root. It holds nothing that a reindex changes."""

from functools import lru_cache
from urllib.parse import quote


def element_url(collection: str, document: str, xpath: str, q: str = "", tag: str = "") -> str:
    # The only ASCII that an XPath has beside its brackets is safe in an address.
    spelt = xpath if xpath.isascii() else quote(xpath, safe="/@[]")
    return f"{document_url(collection, document)}?xpath={spelt}{_asked(q, tag)}#hit"


@lru_cache(maxsize=256)
def document_url(collection: str, document: str) -> str:
    return f"collections/{quote(collection)}/documents/{quote(document, errors='replace')}"


@lru_cache(maxsize=16)
def _asked(q: str, tag: str) -> str:
    return "".join(
        f"&{name}={quote(value, safe='/@[]', errors='replace')}"
        for name, value in (("q", q), ("tag", tag))
        if value
    )
