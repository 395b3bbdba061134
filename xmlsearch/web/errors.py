"""Errors as their reader needs them: JSON in the API, a page elsewhere."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from xmlsearch.catalog import UnknownCollection
from xmlsearch.limits import Refusal
from xmlsearch.web.responses import json_response

_HEADINGS = {400: "That cannot be done", 403: "Not allowed", 404: "Not found", 503: "Back shortly"}


class Rebuilding(Exception):
    """The address may well be good, so a reader or a link checker must not take it for dead."""


def error_response(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return json_response({"error": message}, status)
    context = {"heading": _HEADINGS[status], "message": message}
    return render(request, "error.html", context, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # No page: the request may have been refused before anything was known of its reader.
    return HttpResponse(
        "The request is malformed or too large, or names a host that this site does not serve. "
        "The site's public address is set with XMLSEARCH_URL.\n",
        content_type="text/plain; charset=utf-8",
        status=400,
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, str(exception) or "Your account may not do this.", 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    # The URL resolver's own exception holds the patterns that it tried, not a message.
    messages = (given for given in exception.args if isinstance(given, str))
    return error_response(request, next(messages, "There is nothing at this address."), 404)


class AnswerRefusals:
    """Middleware, so that a view need only raise."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self._get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refusal | UnknownCollection):
            return error_response(request, str(error), 400 if isinstance(error, Refusal) else 404)
        if isinstance(error, Rebuilding):
            message = "This collection is being reindexed. Try again shortly."
            return error_response(request, message, 503)
        return None
