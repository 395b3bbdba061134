"""Responses that several views share."""

from collections.abc import Iterator

import orjson
from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header


def json_response(data: object, status: int = 200) -> HttpResponse:
    """Dataclasses and NumPy values may be anywhere in the data."""
    body = orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY)
    return HttpResponse(body, content_type="application/json", status=status)


def attachment(chunks: Iterator[bytes], content_type: str, name: str) -> StreamingHttpResponse:
    printable = "".join(c if c.isprintable() else "_" for c in name)
    headers = {
        "Content-Disposition": content_disposition_header(True, printable),
        "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    }
    return StreamingHttpResponse(chunks, content_type=content_type, headers=headers)
