"""What the site's middleware functions share."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase, JsonResponse

type View = Callable[[HttpRequest], HttpResponseBase]


def unauthorized(message: str) -> JsonResponse:
    return JsonResponse({"error": message}, status=401, headers={"WWW-Authenticate": "Bearer"})
