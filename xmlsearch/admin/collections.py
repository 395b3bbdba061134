"""Collections: their settings, who may read them, and how their index stands."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, Exists, OuterRef, Prefetch, QuerySet, Sum
from django.forms import CheckboxSelectMultiple
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode

from xmlsearch.admin.access import keep_access, may, user_of
from xmlsearch.admin.base import Deletion, ModelAdmin, admin_url, first_of
from xmlsearch.admin.collection_form import CollectionForm, remarks
from xmlsearch.admin.jobs import job_url
from xmlsearch.admin.status import Status, status_of
from xmlsearch.catalog import collections_for
from xmlsearch.models import Collection, Document, Job

_READING = (
    "A change to the language, record tag or excluded paths rebuilds the index by itself. "
    "After a new exclusion the collection is closed to searches until that is done."
)


@admin.register(Collection)
class CollectionAdmin(ModelAdmin):
    form = CollectionForm
    list_display = ("name", "status", "title", "access", "files", "size")
    list_filter = ("private",)
    search_fields = ("name", "title")
    actions = ("reindex",)
    fieldsets = (
        (None, {"fields": ("name", "title")}),
        (
            "How its XML is read",
            {
                "description": _READING,
                "fields": ("language", "record_tag", "title_path", "excluded_paths"),
            },
        ),
        ("Who may read it", {"fields": ("private", "users", "groups")}),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Collection]:
        pending = Job.objects.exclude(state=Job.State.DONE).defer("arguments").order_by("pk")
        unreadable = Document.objects.filter(collection=OuterRef("pk")).exclude(problem="")
        return (
            collections_for(request.user)
            .annotate(file_count=Count("documents"), bytes=Sum("documents__size", default=0))
            .annotate(has_unreadable=Exists(unreadable))
            .prefetch_related(Prefetch("jobs", pending, to_attr="pending"))
            .order_by("name")
        )

    def get_fieldsets(self, request: HttpRequest, obj: Collection | None = None) -> Any:
        contents = ("Contents", {"fields": ("files", "size", "status")})
        return (self.fieldsets[0], contents, *self.fieldsets[1:]) if obj else self.fieldsets

    def get_readonly_fields(self, request: HttpRequest, obj: Collection | None = None) -> Any:
        return ("files", "size", "status") if obj else ()

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        # Django's two-box chooser needs JavaScript, and without it one click unselects all.
        if db_field.many_to_many:
            return db_field.formfield(widget=CheckboxSelectMultiple)
        return super().formfield_for_dbfield(db_field, request, **options)

    @admin.display(ordering="private")
    def access(self, collection: Collection) -> str:
        return "Private" if collection.private else "Public"

    @admin.display(ordering="file_count")
    def files(self, collection: Any) -> str:
        link = admin_url("xmlsearch_document_changelist", collection=collection.name)
        return format_html('<a href="{}">{}</a>', link, f"{collection.file_count:,}")

    @admin.display(ordering="bytes")
    def size(self, collection: Any) -> str:
        return filesizeformat(collection.bytes)

    def status(self, collection: Any) -> str:
        key = f"collection-{collection.pk}"
        urgency = [Job.State.FAILED, Job.State.RUNNING, Job.State.WAITING]
        if job := min(collection.pending, key=lambda job: urgency.index(job.state), default=None):
            text, tone = status_of(job)
            return Status(f"{job.get_kind_display()}: {text.lower()}", tone).badge(
                key, job_url(job)
            )
        if collection.has_unreadable:
            link = admin_url(
                "xmlsearch_document_changelist", collection=collection.name, problem__isempty=0
            )
            return Status("Some files cannot be read", "warning").badge(key, link)
        ready = Status("Ready", "good") if collection.file_count else Status("Empty", "quiet")
        return ready.badge(key)

    def view_on_site(self, collection: Collection) -> str:
        return f"{reverse('search')}?{urlencode({'collection': collection.name})}"

    def save_model(self, request: HttpRequest, obj: Collection, form: Any, change: bool) -> None:
        old = Collection.objects.get(pk=obj.pk) if change else Collection()
        for level, text in remarks(user_of(request), old, obj):
            self.message_user(request, text, level)
        obj.save()

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if keep_access(user_of(request), form.instance):
            self.message_user(request, "You are among its users, so that you can still open it.")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Deletion:
        """Django would list every file, block and job, and ask for permission to delete each."""
        files = sum(collection.file_count for collection in objs)
        lacking = {"document"} if files and not may(user_of(request), "delete_document") else set()
        return first_of(objs, len(objs)), {"collections": len(objs), "files": files}, lacking, []

    @admin.action(description="Reindex selected collections", permissions=["change"])
    def reindex(self, request: HttpRequest, queryset: QuerySet[Collection]) -> None:
        for collection in queryset:
            Job.objects.request(Job.Kind.REINDEX, collection)
        self.message_user(request, "Searches use the present index until the new one is ready.")
