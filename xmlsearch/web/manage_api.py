"""The API that changes collections. It takes a token, and never the session's cookie."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt

from xmlsearch.admin.access import UPLOAD, collection_named, jobs_for, may, require, user_of
from xmlsearch.admin.collection_form import NAME_TAKEN
from xmlsearch.admin.receiving import Destination, clean_folder, receive_file, receive_form, submit
from xmlsearch.catalog import UnknownCollection
from xmlsearch.ingest.listing import clean_name
from xmlsearch.ingest.uploads import staging
from xmlsearch.jobs.failures import explain, is_disk_full
from xmlsearch.jobs.status import worker_status
from xmlsearch.limits import Refusal
from xmlsearch.models import Collection, Job, validate_name
from xmlsearch.operations.middleware import unauthorized
from xmlsearch.storage.publishing import delete_documents
from xmlsearch.tokens.middleware import token_of
from xmlsearch.web.parameters import read_switch
from xmlsearch.web.responses import json_response

type View = Callable[..., HttpResponse]


def _endpoint(**views: View) -> View:
    """One address, with a view for each method."""

    # Another site cannot make a browser send a token, as it can a cookie.
    @csrf_exempt
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
        allowed = ", ".join(views)
        if request.method not in views:
            response = json_response({"error": f"This address takes {allowed}."}, 405)
            response["Allow"] = allowed
            return response
        token = token_of(request)
        if token is None:
            return unauthorized("Send “Authorization: Bearer TOKEN”. The admin makes tokens.")
        if token.read_only and request.method != "GET":
            raise PermissionDenied("This token is read-only.")
        try:
            return views[request.method](request, **arguments)
        except OSError as error:
            if not is_disk_full(error):
                raise
            return json_response({"error": explain(error)}, 507)

    return answer


def _post_files(request: HttpRequest, collection: str) -> HttpResponse:
    destination = _destination(request, collection)
    with staging() as staged:
        fields, _ = receive_form(request, staged)
        if fields:
            # Ignoring `private=1` in silence would publish the files.
            raise Refusal(f"“{min(fields)}” is not a file. Options go in the address: ?private=1.")
        return _accepted(submit(request, staged, destination))


def _put_file(request: HttpRequest, collection: str, name: str) -> HttpResponse:
    destination = _destination(request, collection)
    with staging() as staged:
        receive_file(request, staged, name)
        return _accepted(submit(request, staged, destination))


def _accepted(job: Job) -> HttpResponse:
    described = _describe(job)
    response = json_response(described, 202)
    response["Location"] = described["url"]
    return response


def _destination(request: HttpRequest, name: str) -> Destination:
    """Makes every check that needs no body."""
    if unknown := request.GET.keys() - {"into", "prune", "private"}:
        raise Refusal(f"“{min(unknown)}” is not an option. There are into, prune and private.")
    into, prune = clean_folder(request.GET.get("into", "")), read_switch(request, "prune")
    require(user_of(request), *UPLOAD, *["delete_document"] * prune)
    return Destination(_target(request, name, read_switch(request, "private")), into, prune)


def _target(request: HttpRequest, name: str, private: bool) -> Collection:
    if existing := collection_named(user_of(request), name):
        if private and not existing.private:
            raise Refusal(f"“{name}” exists and is public. Make it private in the admin first.")
        return existing
    if not may(user_of(request), "add_collection"):
        raise UnknownCollection(name)
    try:
        validate_name(name)
    except ValidationError as error:
        raise Refusal(error.messages[0]) from None
    if Collection.objects.filter(name=name).exists():
        raise Refusal(NAME_TAKEN)
    return Collection(name=name, private=private)


def _delete_file(request: HttpRequest, collection: str, name: str) -> HttpResponse:
    require(user_of(request), "delete_document")
    if not delete_documents(_existing(request, collection), [clean_name(name)]):
        raise Http404(f"“{collection}” has no file named “{name}”.")
    return HttpResponse(status=204)


def _delete_collection(request: HttpRequest, collection: str) -> HttpResponse:
    require(user_of(request), "delete_collection", "delete_document")
    _existing(request, collection).delete()
    return HttpResponse(status=204)


def _existing(request: HttpRequest, name: str) -> Collection:
    if collection := collection_named(user_of(request), name):
        return collection
    raise UnknownCollection(name)


def _get_job(request: HttpRequest, job_id: int) -> HttpResponse:
    job = jobs_for(user_of(request)).filter(pk=job_id).first()
    if job is None:
        raise Http404("There is no such job.")
    return json_response(_describe(job))


def _describe(job: Job) -> dict[str, Any]:
    shown = ("id", "kind", "state", "progress", "error", "created", "started", "finished")
    return {
        **{field: getattr(job, field) for field in shown},
        "collection": job.collection.name,
        "url": reverse("api-job", args=[job.pk]),
        "delay": worker_status().problem if job.state == Job.State.WAITING else "",
        "report": job.report or None,
    }


collection = _endpoint(DELETE=_delete_collection)
files = _endpoint(POST=_post_files)
file = _endpoint(PUT=_put_file, DELETE=_delete_file)
job = _endpoint(GET=_get_job)
