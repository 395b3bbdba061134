"""Django system checks for settings that cannot work together."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks


@checks.register("xmlsearch")
def check_addresses(**_: Any) -> list[checks.CheckMessage]:
    faults: list[checks.CheckMessage] = []
    url = urlsplit(settings.PUBLIC_URL)
    if settings.PUBLIC_URL and not (url.scheme in ("http", "https") and url.hostname):
        faults.append(
            checks.Error(
                f"XMLSEARCH_URL is not a web address: {settings.PUBLIC_URL}",
                hint="Give the address that readers type, such as https://example.org/search/.",
                id="xmlsearch.E001",
            )
        )
    if settings.REDIS_URL and urlsplit(settings.REDIS_URL).scheme not in ("redis", "rediss"):
        faults.append(
            checks.Error(
                "REDIS_URL is not the address of a Redis server.",
                hint="Give one such as redis://localhost:6379/0, or leave it unset.",
                id="xmlsearch.E002",
            )
        )
    return faults
