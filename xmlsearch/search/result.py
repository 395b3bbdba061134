"""The result of a search. Its field names are those of the JSON API."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from xmlsearch.search.links import element_url
from xmlsearch.search.request import Request


@dataclass
class Hit:
    collection: str
    document: str
    path: str
    xpath: str
    title: str  # its record's
    trail: list[str]  # the headings above it, outermost first
    snippet: str
    marks: list[tuple[int, int]]  # code points in the snippet
    cut_before: bool  # whether the hit has more text than the snippet
    cut_after: bool
    far_apart: bool  # the words only share a large container
    score: float

    def url(self, request: Request, site_root: str) -> str:
        asked = request.q, request.tag
        return site_root + element_url(self.collection, self.document, self.xpath, *asked)

    def as_json(self, request: Request, site_root: str) -> dict[str, Any]:
        return vars(self) | {"url": self.url(request, site_root)}


@dataclass
class PathCount:
    path: str
    place: str  # the path with any attributes that matter, as a tag path
    count: int


@dataclass
class HitGroup:
    label: str
    key: str
    count: int
    paths: list[PathCount]
    hits: list[Hit]


@dataclass
class Suggestion:
    text: str
    query: str
    count: int
    region: str  # the heading of its region; those of one region are listed together
    collection: str  # whose neighborhood it comes from


@dataclass
class Advice:
    """A way on from a search with no hits: a search that has some."""

    reason: str
    q: str
    tag: str
    count: int


@dataclass
class Result:
    request: Request
    total: int = 0
    records: int = 0
    groups: list[HitGroup] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)  # the page of the flat list, if one was asked for
    suggestions: list[Suggestion] = field(default_factory=list)
    related: list[Suggestion] = field(default_factory=list)  # wider searches, if there are few hits
    notices: list[str] = field(default_factory=list)
    advice: list[Advice] = field(default_factory=list)
    error: str = ""  # the limit that the request was past

    def as_json(self, site_root: str = "/") -> dict[str, Any]:
        def linked(hits: list[Hit]) -> list[dict[str, Any]]:
            return [hit.as_json(self.request, site_root) for hit in hits]

        def plain(rows: Sequence[object]) -> list[dict[str, Any]]:
            return list(map(vars, rows))

        body = vars(self) | {
            "groups": [
                vars(group) | {"paths": plain(group.paths), "hits": linked(group.hits)}
                for group in self.groups
            ],
            "hits": linked(self.hits),
            "suggestions": plain(self.suggestions),
            "related": plain(self.related),
            "advice": plain(self.advice),
        }
        del body["request"]
        return body
