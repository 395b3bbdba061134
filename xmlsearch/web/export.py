"""Every hit of a search as a download."""

from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.urls import get_script_prefix
from django.views.decorators.http import require_safe

from xmlsearch.export import FORMATS, Export
from xmlsearch.search import Search
from xmlsearch.web.parameters import read_search
from xmlsearch.web.responses import attachment


@require_safe
def export(request: HttpRequest, extension: str) -> StreamingHttpResponse:
    if extension not in FORMATS:
        raise Http404(f"An export is one of: {', '.join(FORMATS)}.")
    content_type, write = FORMATS[extension]
    site_root = request.build_absolute_uri(get_script_prefix())
    hits = Export(Search(*read_search(request)), request.GET.getlist("column"), site_root)
    return attachment(write(hits), content_type, f"hits.{extension}")
