"""The read-only JSON API for searching. openapi.yaml describes it."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import get_script_prefix
from django.views.decorators.http import require_safe

from xmlsearch import limits
from xmlsearch.exploring.concordance import Concordance
from xmlsearch.exploring.listing import hit_ranks, list_hits, list_records
from xmlsearch.exploring.overview import overviews
from xmlsearch.exploring.structure import Tree
from xmlsearch.exploring.typeahead import complete_query, complete_tag
from xmlsearch.search import Hit, Request, Search, search
from xmlsearch.search.facets import COLLECTION, facet, tally
from xmlsearch.web.parameters import (
    read_choice,
    read_number,
    read_order,
    read_search,
    read_snapshot,
    read_switch,
)
from xmlsearch.web.responses import json_response
from xmlsearch.web.templating import query_string


class _Page:
    def __init__(self, request: HttpRequest, limit: int) -> None:
        self._request = request
        self.offset = read_number(request, "offset", 0, limits.PAGING_DEPTH)
        self.limit = read_number(request, "limit", limit, limits.PAGE_ROWS)
        self.rows = slice(self.offset, self.offset + self.limit)

    def next(self, total: int) -> str | None:
        """The address of the following page."""
        if not self.limit or self.rows.stop >= total:
            return None
        given = dict(self._request.GET.lists()) | {"offset": [str(self.rows.stop)]}
        return self._request.path + query_string(**given)

    def response(self, total: int, **fields: object) -> HttpResponse:
        return json_response({"total": total, "next": self.next(total), **fields})


def _linked(hit: Hit, asked: Request) -> dict[str, Any]:
    return hit.as_json(asked, get_script_prefix())


@require_safe
def grouped(request: HttpRequest) -> HttpResponse:
    (snapshot, asked), page = read_search(request), _Page(request, 0)
    asked = replace(
        asked,
        per_group=read_number(request, "per_group", asked.per_group, limits.GROUP_HITS),
        offset=page.offset,
        limit=page.limit,
        suggest=read_switch(request, "suggest", True),
    )
    result = search(snapshot, asked)
    body = result.as_json(get_script_prefix()) | {"next": page.next(result.total)}
    return json_response(body, 400 if result.error else 200)


@require_safe
def listed(request: HttpRequest, per_record: bool) -> HttpResponse:
    found, page = Search(*read_search(request)), _Page(request, 20)
    lister = list_records if per_record else list_hits
    rows = lister(found, read_order(request), page.offset, page.limit)
    return page.response(
        found.count_records() if per_record else found.total,
        notices=found.notices,
        rows=[vars(row) | {"hit": _linked(row.hit, found.request)} for row in rows],
    )


@require_safe
def concordance(request: HttpRequest) -> HttpResponse:
    found, page = Search(*read_search(request)), _Page(request, 50)
    matches = Concordance(found, request.GET.get("spelling", ""))
    lines = matches.lines(page.offset, page.limit, hit_ranks(found, read_order(request)))
    return page.response(
        matches.total,
        notices=found.notices,
        spellings=matches.spellings,
        lines=[vars(line) | {"hit": _linked(line.hit, found.request)} for line in lines],
    )


@require_safe
def counts(request: HttpRequest) -> HttpResponse:
    found, page = Search(*read_search(request)), _Page(request, 100)
    values = facet(found.hits, request.GET.get("by") or COLLECTION, found.chosen)
    rows = tally(values, by_value=read_choice(request, "rows", ("count", "value")) == "value")
    return page.response(len(rows), hits=found.total, notices=found.notices, counts=rows[page.rows])


@require_safe
def tags(request: HttpRequest) -> HttpResponse:
    limit = read_number(request, "limit", 10, limits.PAGE_ROWS)
    found = complete_tag(read_snapshot(request), request.GET.get("prefix", ""), limit)
    return json_response({"tags": [{"tag": tag, "count": count} for tag, count in found]})


@require_safe
def words(request: HttpRequest) -> HttpResponse:
    snapshot, given = read_snapshot(request), request.GET.get
    limit = read_number(request, "limit", 8, limits.PAGE_ROWS)
    return json_response(
        {"completions": complete_query(snapshot, given("q", ""), given("tag", ""), limit)}
    )


@require_safe
def collections(request: HttpRequest) -> HttpResponse:
    return json_response({"collections": overviews(read_snapshot(request))})


@require_safe
def structure(request: HttpRequest) -> HttpResponse:
    tree, page = read_snapshot(request).derived(Tree), _Page(request, 100)
    paths = tree.paths(tree.find(request.GET.get("path", "")), request.GET.get("name", ""))
    return page.response(len(paths), paths=list(map(tree.describe, paths[page.rows])))


@require_safe
def description(request: HttpRequest) -> HttpResponse:
    return json_response(_description())


@cache
def _description() -> object:
    import yaml

    return yaml.safe_load(Path(__file__).with_name("openapi.yaml").read_bytes())
