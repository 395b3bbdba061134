"""The address of a hit, relative to the site's root. It holds nothing that a reindex changes."""

from typing import Protocol
from urllib.parse import quote

from xmlsearch.search.request import Request


class Place(Protocol):
    collection: str
    document: str
    xpath: str


def hit_url(hit: Place, request: Request) -> str:
    asked = {"xpath": hit.xpath, "q": request.q, "tag": request.tag}
    query = "&".join(
        f"{name}={quote(value, safe='/@[]', errors='replace')}"
        for name, value in asked.items()
        if value
    )
    return f"collections/{quote(hit.collection)}/documents/{quote(hit.document)}?{query}#hit"
