"""The read-only JSON API for searching."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.urls import get_script_prefix
from django.views.decorators.http import require_safe

from xmlsearch import limits
from xmlsearch.search import search
from xmlsearch.web.parameters import read_number, read_search, read_switch
from xmlsearch.web.responses import json_response


@require_safe
def search_hits(request: HttpRequest) -> HttpResponse:
    snapshot, asked = read_search(request)
    asked = replace(
        asked,
        per_group=read_number(request, "per_group", asked.per_group, 20),
        offset=read_number(request, "offset", 0, limits.PAGING_DEPTH),
        limit=read_number(request, "limit", 0, 1000),
        suggest=read_switch(request, "suggest", True),
    )
    result = search(snapshot, asked)
    return json_response(result.as_json(get_script_prefix()), 400 if result.error else 200)
