"""The result of a search. Its field names are those of the JSON API."""

from dataclasses import dataclass, field, fields, is_dataclass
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
        def plain(value: Any) -> Any:
            if isinstance(value, Hit):
                return value.as_json(self.request, site_root)
            if isinstance(value, list):
                return list(map(plain, value))
            if isinstance(value, HitGroup):
                return {name: plain(inner) for name, inner in vars(value).items()}
            return vars(value) if is_dataclass(value) else value

        shown = [each.name for each in fields(self) if each.name != "request"]
        return {name: plain(getattr(self, name)) for name in shown}
