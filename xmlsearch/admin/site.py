"""What all admin pages share: the name, the upload page, and word of any trouble with jobs."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import URLPattern, URLResolver, path

from xmlsearch.admin.access import jobs_for, may_upload, user_of
from xmlsearch.jobs.status import worker_status
from xmlsearch.models import Job

_APP_ORDER = ("xmlsearch", "neighborhoods", "auth")


class Site(admin.AdminSite):
    site_header = site_title = "xmlsearch admin"
    index_title = "Overview"

    def get_urls(self) -> list[URLResolver | URLPattern]:
        from xmlsearch.admin.uploading import upload_page

        # No page here uses Django's view_on_site, which tells any staff whether a row exists.
        stock = [url for url in super().get_urls() if getattr(url, "name", "") != "view_on_site"]
        return [path("upload/", self.admin_view(upload_page), name="upload"), *stock]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        context = super().each_context(request)
        if context["has_permission"]:
            user = user_of(request)
            context["may_upload"] = may_upload(user)
            context["worker_problem"] = worker_status().problem
            context["failed_jobs"] = jobs_for(user).filter(state=Job.State.FAILED).count()
        return context

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        def place(app: dict[str, Any]) -> int:
            return (*_APP_ORDER, app["app_label"]).index(app["app_label"])

        return sorted(super().get_app_list(request, app_label), key=place)
