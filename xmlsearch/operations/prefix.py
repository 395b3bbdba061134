"""Serving under a path such as /search/, whether or not the proxy strips it."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings


def under_prefix(application: WSGIApplication) -> WSGIApplication:
    prefix = settings.FORCE_SCRIPT_NAME
    if not prefix:
        return application

    def stripping(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ["PATH_INFO"]
        if f"{path}/".startswith(f"{prefix}/"):
            environ["PATH_INFO"] = path.removeprefix(prefix) or "/"
        return application(environ, start_response)

    return stripping
