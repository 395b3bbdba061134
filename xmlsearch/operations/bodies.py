"""Refusing a request body by its declared size, before any of it is written to disk."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from xmlsearch import limits
from xmlsearch.operations.middleware import View, unauthorized


def limit_request_bodies(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        declared = str(request.META.get("CONTENT_LENGTH", ""))
        size = int(declared) if declared.isdecimal() else 0
        if size > limits.UPLOAD_BYTES:
            return HttpResponse(
                f"An upload may be up to {limits.UPLOAD_BYTES // limits.MB:,} MB. "
                "Send it in parts, or use `xmlsearch ingest` on the server.",
                status=413,
                content_type="text/plain; charset=utf-8",
            )
        # Django's CSRF check spools a form's files before the view asks who is sending them.
        if size > settings.FILE_UPLOAD_MAX_MEMORY_SIZE and not request.user.is_authenticated:
            return unauthorized("Log in, or send an API token, to upload.")
        return get_response(request)

    return middleware
