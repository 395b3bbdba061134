"""A record's page, and its file's original."""

from functools import partial
from pathlib import PurePosixPath

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from markupsafe import Markup

from xmlsearch.catalog import snapshot_for
from xmlsearch.index import Snapshot
from xmlsearch.index.containers import document_roots
from xmlsearch.models import Document
from xmlsearch.reading import Location, NotFound, locate, open_page
from xmlsearch.storage.packs import Stored, stream_original
from xmlsearch.web.errors import Rebuilding
from xmlsearch.web.parameters import ANY_NUMBER, read_choice, read_number, read_switch
from xmlsearch.web.responses import attachment
from xmlsearch.web.templating import query_string


def is_staff(request: HttpRequest) -> bool:
    return request.user.is_active and request.user.is_staff


def storable(text: str) -> str:
    """PostgreSQL refuses a NUL even in a query, and no file's name has one."""
    return text.replace("\0", "\ufffd")


def read_location(
    request: HttpRequest, collection: str, name: str, *, staff: bool = False
) -> Location:
    snapshot = snapshot_for(request.user, [collection])
    if snapshot.collections[0].rebuilding:
        raise Rebuilding
    try:
        return locate(snapshot, collection, name, request.GET.get("xpath", ""), staff=staff)
    except NotFound as missing:
        raise Http404(str(missing)) from None


def may_download(request: HttpRequest, snapshot: Snapshot, collection: str, name: str) -> bool:
    """Only the index knows whether a file has parts to withhold, so it must have the file."""
    roots = document_roots(snapshot, collection, name)
    withholds = (snapshot.parts[at].block.slot(node).withholds for at, node in roots)
    return is_staff(request) or (bool(roots) and not any(withholds))


@require_safe
def document_page(request: HttpRequest, collection: str, name: str) -> HttpResponse:
    wanted = read_location(request, collection, name, staff=is_staff(request))
    q, tag = request.GET.get("q", ""), request.GET.get("tag", "")
    is_source = read_choice(request, "view", ("text", "source")) == "source"
    link = partial(query_string, q=q, tag=tag, view="source" if is_source else None)
    page = open_page(
        wanted,
        q,
        tag,
        page=read_number(request, "page", 0, ANY_NUMBER),
        match=read_number(request, "match", 0, ANY_NUMBER),
        at_start=read_switch(request, "start"),
        source=is_source,
        staff=is_staff(request),
        link=lambda xpath: link(xpath=xpath),
    )
    context = {
        "collection": wanted.snapshot.collections[0],
        "chosen": [collection],
        "name": name,
        "record": wanted.record,
        "page": page,
        "body": Markup(page.html),
        "q": q,
        "tag": tag,
        "is_source": is_source,
        "link": link,
        "may_download": may_download(request, wanted.snapshot, collection, name),
    }
    return render(request, "document.html", context)


@require_safe
def original(request: HttpRequest, collection: str, name: str) -> StreamingHttpResponse:
    rows = Document.objects.filter(collection__name=collection, name=storable(name))
    document = rows.first()
    snapshot = snapshot_for(request.user, [collection])
    # A file replaced meanwhile has a new row, and the snapshot may speak of either version.
    if document is None or not rows.filter(pk=document.pk).exists():
        raise Http404(f"There is no file named “{name}” in this collection.")
    if not may_download(request, snapshot, collection, name):
        if snapshot.collections[0].rebuilding:
            raise Rebuilding
        raise PermissionDenied(
            "This file may have parts that are not public, so only staff can download it."
        )
    # Never a type that a browser would render: the file may be XHTML or SVG with scripts.
    response = attachment(
        stream_original(Stored.of(document)), "application/octet-stream", PurePosixPath(name).name
    )
    response["Content-Length"] = document.size
    return response
