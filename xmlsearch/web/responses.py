"""Responses that several views share."""

import orjson
from django.http import HttpResponse


def json_response(data: object, status: int = 200) -> HttpResponse:
    """Dataclasses and NumPy values may be anywhere in the data."""
    body = orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY)
    return HttpResponse(body, content_type="application/json", status=status)
