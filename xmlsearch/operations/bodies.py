"""Refusing a request body by its declared size, before any of it is written to disk."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from xmlsearch import limits

View = Callable[[HttpRequest], HttpResponseBase]


def limit_request_bodies(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        declared = request.headers.get("Content-Length", "")
        size = int(declared) if declared.isdecimal() else 0
        if size > limits.UPLOAD_BYTES:
            return _refuse(
                413,
                f"An upload may be up to {limits.UPLOAD_BYTES // limits.MB:,} MB. "
                "Send it in parts, or use `xmlsearch ingest` on the server.",
            )
        # Django's CSRF check spools a form's files before the view asks who is sending them.
        if size > settings.FILE_UPLOAD_MAX_MEMORY_SIZE and not request.user.is_authenticated:
            return _refuse(403, "Log in, or send an API token, to upload.")
        return get_response(request)

    return middleware


def _refuse(status: int, message: str) -> HttpResponse:
    return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
