"""A collection's files, as a page and in the API, and one record in the API."""

from typing import Any, NamedTuple

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import get_script_prefix
from django.utils.encoding import escape_uri_path
from django.views.decorators.http import require_safe

from xmlsearch.catalog import snapshot_for
from xmlsearch.index import Snapshot
from xmlsearch.index.containers import document_roots
from xmlsearch.index.fragments import fragments
from xmlsearch.limits import PAGE_ROWS
from xmlsearch.models import Document
from xmlsearch.reading import Location
from xmlsearch.search.links import document_url, element_url
from xmlsearch.web.document import may_download, read_location, storable
from xmlsearch.web.parameters import ANY_NUMBER, read_number
from xmlsearch.web.responses import json_response
from xmlsearch.web.templating import query_string, url

_PER_PAGE = 100


class File(NamedTuple):
    name: str
    title: str
    size: int
    url: str | None  # none while it is not in the index
    original: str | None  # none if the reader may not have it


def _files(
    request: HttpRequest, snapshot: Snapshot, offset: int, limit: int
) -> tuple[int, list[File]]:
    collection = snapshot.collections[0].name
    rows = Document.objects.filter(collection__name=collection).order_by("name")
    if part := storable(request.GET.get("name", "").strip()[:1000]):
        rows = rows.filter(name__icontains=part)
    files = []
    for name, size in rows.values_list("name", "size")[offset : offset + limit]:
        roots = document_roots(snapshot, collection, name)
        title = Location(snapshot, roots[0]).title if roots else name
        address = get_script_prefix() + document_url(collection, name) if roots else None
        files.append(File(name, title, size, address, _original(request, snapshot, name)))
    return rows.count(), files


def _original(request: HttpRequest, snapshot: Snapshot, name: str) -> str | None:
    collection = snapshot.collections[0].name
    allowed = may_download(request, snapshot, collection, name)
    return url("original", collection, name) if allowed else None


def _read_window(request: HttpRequest) -> tuple[int, int]:
    offset = read_number(request, "offset", 0, ANY_NUMBER)
    return offset, read_number(request, "limit", _PER_PAGE, PAGE_ROWS)


def _paged(request: HttpRequest, total: int) -> dict[str, Any]:
    offset, limit = _read_window(request)
    asked = {key: request.GET.get(key) for key in ("name", "xpath")}
    following = escape_uri_path(request.path) + query_string(
        **asked, offset=offset + limit, limit=limit
    )
    return {"total": total, "next": following if limit and offset + limit < total else None}


@require_safe
def files_page(request: HttpRequest, collection: str) -> HttpResponse:
    snapshot = snapshot_for(request.user, [collection])
    page = read_number(request, "page", 1, ANY_NUMBER, least=1)
    total, files = _files(request, snapshot, (page - 1) * _PER_PAGE, _PER_PAGE)
    name = request.GET.get("name", "")
    context = {
        "collection": snapshot.collections[0],
        "chosen": [collection],
        "files": files,
        "total": total,
        "name": name,
        "page": page,
        "pages": -(-total // _PER_PAGE),
        "link": lambda page: url("documents", collection, name=name, page=page),
    }
    return render(request, "documents.html", context)


@require_safe
def files(request: HttpRequest, collection: str) -> HttpResponse:
    snapshot = snapshot_for(request.user, [collection])
    total, listed = _files(request, snapshot, *_read_window(request))
    return json_response(_paged(request, total) | {"documents": [f._asdict() for f in listed]})


@require_safe
def record(request: HttpRequest, collection: str, name: str) -> HttpResponse:
    wanted = read_location(request, collection, name)
    shown = wanted.record

    def described(each: Location) -> dict[str, Any]:
        address = get_script_prefix() + element_url(collection, name, each.xpath)
        return {
            "xpath": each.xpath,
            "path": "/".join(each.path),
            "title": each.title,
            "url": address,
        }

    parent = next(reversed(shown.ancestors), None)
    around = {"parent": parent, "before": shown.beside(-1), "after": shown.beside(1)}
    answer = {"collection": collection, "document": name, **described(shown)}
    answer["original"] = _original(request, shown.snapshot, name)
    answer |= {key: each and described(each) for key, each in around.items()}
    if shown.is_list:
        total, entries = shown.entries(*_read_window(request))
        answer |= _paged(request, total) | {"entries": list(map(described, entries))}
    else:
        answer |= _content(shown)
    if wanted != shown:
        answer["element"] = {
            "xpath": wanted.xpath,
            "path": "/".join(wanted.path),
            **_content(wanted),
        }
    return json_response(answer)


def _content(each: Location) -> dict[str, str | None]:
    block, node = each.block, each.place.node
    xml = fragments(block, np.array([node]))[0] if node < block.elements else None
    return {"text": block.text(node), "xml": xml}
