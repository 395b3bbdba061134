"""The upload page. It only stores the files; the job's page tells what became of them."""

from typing import Any

from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods

from xmlsearch import limits
from xmlsearch.admin.access import UPLOAD, require, user_of
from xmlsearch.admin.jobs import job_url
from xmlsearch.admin.receiving import receive_form, submit
from xmlsearch.admin.upload_forms import ReplacementForm, UploadForm
from xmlsearch.ingest.uploads import Staging, staging, too_many_files
from xmlsearch.jobs.failures import explain
from xmlsearch.limits import Refusal
from xmlsearch.models import Collection, Document


# The CSRF check reads the body with Django's own parser, so it is made after `receive_form`.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def upload_page(request: HttpRequest) -> HttpResponse:
    require(user_of(request), *UPLOAD)
    if request.method != "POST":
        return _page(request, _form(request))
    try:
        with staging() as staged:
            request.POST, names = receive_form(request, staged)  # type: ignore[assignment]
            return _deliver(request, staged, names)
    except (Refusal, OSError) as error:
        return _page(request, _form(request), explain(error))


@csrf_protect
def _deliver(request: HttpRequest, staged: Staging, names: list[str]) -> HttpResponse:
    form = _form(request, request.POST)
    if not form.is_valid():
        return _page(request, form, "Nothing was uploaded. Correct the marked fields.")
    # The page's script asks this first, so that a slip does not cost a long upload.
    if "check" in request.POST:
        return HttpResponse(status=204)
    try:
        if not names:
            raise Refusal("Choose what to upload.")
        destination = form.arrange(staged, names)
        is_new = destination.collection.pk is None
        job = submit(request, staged, destination)
    except Refusal as refusal:
        return _page(request, form, str(refusal))
    log = admin.site.get_model_admin(Collection)
    (log.log_addition if is_new else log.log_change)(
        request, job.collection, f"Uploaded files: job {job.pk}."
    )
    return redirect(job_url(job))


def _form(request: HttpRequest, data: Any = None) -> UploadForm | ReplacementForm:
    if "replace" not in request.GET:
        initial = {"collection": request.GET.get("collection")}
        return UploadForm(user_of(request), data, initial=initial)
    document = admin.site.get_model_admin(Document).get_object(request, request.GET["replace"])
    if document is None:
        raise Http404("There is no such file. It may have been replaced or deleted meanwhile.")
    return ReplacementForm(document, data)


def _page(
    request: HttpRequest, form: UploadForm | ReplacementForm, error: str = ""
) -> HttpResponse:
    replaced = form.document if isinstance(form, ReplacementForm) else None
    context = {
        **admin.site.each_context(request),
        "title": f"Replace {replaced}" if replaced else "Upload files",
        "form": form,
        "replaced": replaced,
        "error": error,
        "limits": limits,
        "too_many_files": str(too_many_files()),
    }
    return render(request, "admin/upload.html", context, status=400 if error else 200)
