"""Headers that every response gets, unless its view has set stricter ones."""

from django.http import HttpRequest, HttpResponseBase

from xmlsearch.operations.middleware import View

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # What a reader may see depends on who they are, and changes when access is withdrawn.
    "Cache-Control": "private, no-cache",
}


def add_security_headers(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    return respond
