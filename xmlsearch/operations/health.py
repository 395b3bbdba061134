"""/health: whether this process can answer searches, and whether jobs are being done."""

import logging
from dataclasses import asdict

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponseBase, JsonResponse

from xmlsearch.jobs.status import worker_status
from xmlsearch.operations.middleware import View
from xmlsearch.storage.folder import ORIGINALS, locate

logger = logging.getLogger(__name__)


def answer_health_checks(get_response: View) -> View:
    """A middleware, because a probe has neither the site's host name nor its HTTPS."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        return _health() if request.path_info == "/health" else get_response(request)

    return middleware


def _health() -> JsonResponse:
    try:
        status = worker_status()
    except DatabaseError as error:
        logger.error("the database does not answer: %s", error)
        return JsonResponse({"status": "down", "problem": "No database."}, status=503)
    if not locate(ORIGINALS).is_dir():
        return JsonResponse({"status": "down", "problem": "No data folder."}, status=503)
    # Searches go on without a worker, so its absence must not take this process out of service.
    return JsonResponse({"status": "degraded" if status.problem else "ok", **asdict(status)})
