"""Watching jobs, reading their reports, and trying a failed one again."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import truncatechars
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from xmlsearch.admin.access import jobs_for, may, may_see_jobs, may_upload, user_of
from xmlsearch.admin.base import CollectionFilter, PartOfCollectionAdmin, admin_url
from xmlsearch.admin.status import status_of
from xmlsearch.jobs.runner import retry
from xmlsearch.models import Job

# The parts of a report, worst first, each with what it means.
_OUTCOMES = {
    "refused": "Nothing of these was indexed, and any earlier version stays. "
    "Mend them and upload them again.",
    "skipped": "These are not XML documents of their own.",
    "removed": "These were in the collection and not in the upload.",
    "added": "",
    "replaced": "",
    "unchanged": "The collection already held these, byte for byte.",
    "reindexed": "",
}


@admin.register(Job)
class JobAdmin(PartOfCollectionAdmin):
    list_display = ("job", "status", "collection", "outcome", "created")
    list_filter = ("state", "kind", CollectionFilter)
    ordering = ("-pk",)
    list_per_page = 50
    actions = ("retry_selected",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return jobs_for(user_of(request))

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return may_see_jobs(user_of(request))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_retry_permission(self, request: HttpRequest, job: Job | None = None) -> bool:
        """Whoever could have started it may start it again."""
        user = user_of(request)
        if job and job.kind == Job.Kind.INGEST:
            prunes = job.arguments.get("prune")
            could_start = may_upload(user) and (not prunes or may(user, "delete_document"))
        else:
            could_start = may_upload(user) or may(user, "change_collection")
        return could_start or may(user, "change_job")

    def has_delete_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        """An upload can be withdrawn until it starts. Other work must get done, or have failed."""
        if obj and obj.state == Job.State.FAILED and self.has_retry_permission(request, obj):
            return True
        needed = obj and (
            obj.state == Job.State.RUNNING
            or (obj.state == Job.State.WAITING and obj.kind != Job.Kind.INGEST)
        )
        return not needed and super().has_delete_permission(request, obj)

    @admin.display(ordering="pk")
    def job(self, job: Job) -> str:
        return f"{job.get_kind_display()} {job.pk}"

    @admin.display(ordering="state")
    def status(self, job: Job) -> str:
        return status_of(job).badge(f"job-{job.pk}")

    def outcome(self, job: Job) -> str:
        text = truncatechars(job.error or job.report.get("summary", ""), 140)
        return format_html('<span id="outcome-{}" data-live>{}</span>', job.pk, text)

    @admin.action(description="Try selected failed jobs again", permissions=["retry"])
    def retry_selected(self, request: HttpRequest, queryset: QuerySet[Job]) -> None:
        failed = queryset.filter(state=Job.State.FAILED)
        allowed = [job for job in failed if self.has_retry_permission(request, job)]
        for job in allowed:
            retry(job)
        self.message_user(request, f"Failed jobs that will run again: {len(allowed):,}.")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.retry_view))
        return [path("<int:job_id>/retry/", view, name="xmlsearch_job_retry"), *super().get_urls()]

    def retry_view(self, request: HttpRequest, job_id: int) -> HttpResponse:
        job = self._job(request, str(job_id))
        if not self.has_retry_permission(request, job):
            raise PermissionDenied
        retry(job)
        return redirect(job_url(job))

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        job = self._job(request, object_id)
        earlier = job.collection.jobs.filter(state__in=Job.UNFINISHED, pk__lt=job.pk)
        context = {
            **self.admin_site.each_context(request),
            "title": f"{self.job(job)}: {job.collection}",
            "opts": self.opts,
            "job": job,
            "status": status_of(job),
            "is_behind": earlier.filter(kind__in=[Job.Kind.INGEST, Job.Kind.REINDEX]).exists(),
            "seconds": job.started
            and job.finished
            and (job.finished - job.started).total_seconds(),
            "outcomes": _outcomes(job.report),
            "may_retry": self.has_retry_permission(request, job),
            "may_delete": self.has_delete_permission(request, job),
        }
        return TemplateResponse(request, "admin/job.html", context)

    def _job(self, request: HttpRequest, job_id: str) -> Job:
        if not self.has_view_permission(request):
            raise PermissionDenied
        job: Job | None = self.get_object(request, job_id)
        if job is None:
            raise Http404("There is no such job. A finished one is forgotten after a while.")
        return job


def job_url(job: Job) -> str:
    return admin_url("xmlsearch_job_change", job.pk)


def _outcomes(report: dict[str, Any]) -> list[dict[str, Any]]:
    counts, files = report.get("counts", {}), report.get("files", {})
    return [
        {"kind": kind, "meaning": meaning, "count": counts[kind], "files": files[kind]}
        for kind, meaning in _OUTCOMES.items()
        if counts.get(kind)
    ]
