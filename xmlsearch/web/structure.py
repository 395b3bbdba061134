"""The structure page: a collection's tags and its tree of paths."""

from math import ceil
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from xmlsearch import limits
from xmlsearch.catalog import indexes_for
from xmlsearch.exploring.overview import overviews
from xmlsearch.exploring.structure import Tree
from xmlsearch.search.vocabulary import tag_counts
from xmlsearch.web.parameters import read_number, read_snapshot
from xmlsearch.web.templating import url

_TREE_PATHS, _FOUND_PATHS, _TAGS = 150, 50, 400  # on a page


@require_safe
def structure_page(request: HttpRequest) -> HttpResponse:
    snapshot = read_snapshot(request)
    if len(snapshot.collections) != 1:
        return render(request, "structures.html", {"overviews": overviews(snapshot)})
    (collection,), tree = snapshot.collections, snapshot.derived(Tree)
    under, name = tree.find(request.GET.get("path", "")), request.GET.get("name", "").strip()
    page = read_number(request, "page", 1, limits.DISTINCT_PATHS, least=1)

    def link(path: str = "/".join(under), name: str = name, page: int | None = None) -> str:
        return url("structure", collection=collection.name, path=path, name=name, page=page)

    context: dict[str, Any] = {
        "collection": collection,
        "offered": indexes_for(request.user),
        "under": under,
        "name": name,
        "link": link,
        "page": page,
        "path_count": len(tree.stats),
        "tag_count": len(tag_counts(snapshot)),
        "tags": [] if under or name else sorted(tag_counts(snapshot).most_common(_TAGS)),
    }
    if name:
        paths = tree.paths(under, name)
        shown = paths[(page - 1) * _FOUND_PATHS :][:_FOUND_PATHS]
        context |= {"found": list(map(tree.describe, shown)), "total": len(paths)}
        context["pages"] = ceil(len(paths) / _FOUND_PATHS)
    else:
        context["top"] = tree.branches(under, _TREE_PATHS, (page - 1) * _TREE_PATHS)
        context["pages"] = ceil(len(tree.children.get(under, ())) / _TREE_PATHS)
    return render(request, "structure.html", context)
