"""The page of results."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from xmlsearch.search import search
from xmlsearch.search.links import hit_url
from xmlsearch.web.parameters import read_search


@require_safe
def search_page(request: HttpRequest) -> HttpResponse:
    result = search(*read_search(request))
    context = {"result": result, "hit_url": hit_url}
    return render(request, "search.html", context, status=400 if result.error else 200)
