"""From the parameters of an address to what the engine takes."""

from collections.abc import Collection

from django.http import HttpRequest

from xmlsearch import limits
from xmlsearch.catalog import snapshot_for
from xmlsearch.exploring.listing import Order
from xmlsearch.index import Snapshot
from xmlsearch.limits import Refusal
from xmlsearch.search import Request

ANY_NUMBER = 10**9  # for a page or an offset that has no limit of its own


def read_list(request: HttpRequest, name: str) -> list[str]:
    # Most parameters are absent, and Django raises and catches two exceptions to say so.
    return request.GET.getlist(name) if name in request.GET else []


def read_text(request: HttpRequest, name: str) -> str:
    """The last value given; empty if there is none."""
    return str(request.GET[name]) if name in request.GET else ""


def read_snapshot(request: HttpRequest) -> Snapshot:
    """The collections that the address names, or all that this reader may see."""
    return snapshot_for(request.user, read_list(request, "collection"))


def read_search(request: HttpRequest) -> tuple[Snapshot, Request]:
    """Which hits are asked for. How many of them to show is left to the view."""
    facets, values = read_list(request, "where"), read_list(request, "is")
    if len(facets) != len(values) or len(facets) > limits.FILTERS:
        raise Refusal(f"Give one “is” for each “where”, and at most {limits.FILTERS} of them.")
    where = tuple(zip(facets, values, strict=True))
    q, tag, group, path = (read_text(request, name) for name in ("q", "tag", "group", "path"))
    return read_snapshot(request), Request(q, tag, group, path, where)


def read_order(request: HttpRequest) -> Order:
    descending = read_choice(request, "order", ("asc", "desc")) == "desc"
    return Order(read_text(request, "sort").strip(), descending)


def read_number(request: HttpRequest, name: str, default: int, most: int, least: int = 0) -> int:
    text = read_text(request, name) or str(default)
    if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
        raise Refusal(f"“{name}” must be a whole number from {least} to {most:,}.")
    return int(text)


def read_choice(request: HttpRequest, name: str, choices: Collection[str]) -> str:
    """The first of the choices is the default."""
    text = read_text(request, name) or next(iter(choices))
    if text not in choices:
        raise Refusal(f"“{name}” must be one of: {', '.join(choices)}.")
    return text


def read_switch(request: HttpRequest, name: str, default: bool = False) -> bool:
    return read_choice(request, name, ("1", "0") if default else ("0", "1")) == "1"
