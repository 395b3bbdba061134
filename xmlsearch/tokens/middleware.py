"""Taking a request that bears a token as coming from the token's user."""

from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import add_never_cache_headers

from xmlsearch.operations.middleware import View, unauthorized
from xmlsearch.tokens.models import PREFIX, Token


def accept_tokens(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        secret = secret.strip()
        # A proxy in front of the site may send bearer tokens of its own.
        ours = scheme.lower() == "bearer" and secret.startswith(PREFIX)
        if not ours or request.path_info.startswith("/admin/"):
            return get_response(request)
        token = Token.objects.redeem(secret)
        if token is None:
            # Answering as to a stranger would look like a complete answer with less in it.
            return unauthorized("This token is unknown, revoked or expired.")
        request.user = token.user
        vars(request)["token"] = token
        response = get_response(request)
        add_never_cache_headers(response)
        return response

    return middleware


def token_of(request: HttpRequest) -> Token | None:
    return getattr(request, "token", None)
