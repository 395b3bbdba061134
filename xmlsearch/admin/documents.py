"""The files of the collections: finding, replacing and deleting them."""

from collections import defaultdict
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import filesizeformat
from django.urls import reverse

from xmlsearch.admin.access import may_upload, user_of
from xmlsearch.admin.base import CollectionFilter, Deletion, PartOfCollectionAdmin, first_of
from xmlsearch.models import Collection, Document
from xmlsearch.storage.publishing import delete_documents


@admin.register(Document)
class DocumentAdmin(PartOfCollectionAdmin):
    list_display = ("name", "collection", "file_size", "added", "problem")
    list_filter = (CollectionFilter, ("problem", admin.EmptyFieldListFilter))
    search_fields = ("name",)
    ordering = ("collection_id", "name")

    def get_fields(self, request: HttpRequest, obj: Document | None = None) -> Any:
        always = ["name", "collection", "file_size", "added", "sha256"]
        return [*always, "problem"] if obj and obj.problem else always

    @admin.display(description="size", ordering="size")
    def file_size(self, document: Document) -> str:
        return filesizeformat(document.size)

    def view_on_site(self, document: Document) -> str:
        return reverse("document", args=[document.collection.name, document.name])

    def has_add_permission(self, request: HttpRequest) -> bool:
        return may_upload(user_of(request))

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        return redirect("admin:upload")

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # Django takes this field for a request to add a row.
        if "_saveasnew" in request.POST:
            return self.add_view(request)
        return super().changeform_view(request, *args, **kwargs)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Deletion:
        return first_of(objs), {"files": len(objs)}, set(), []

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        # The log keeps names for ever, and a clear-out may have a hundred thousand.
        return super().log_deletions(request, queryset[:100])

    def delete_model(self, request: HttpRequest, obj: Document) -> None:
        delete_documents(obj.collection, [obj.name])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Document]) -> None:
        names: dict[int, list[str]] = defaultdict(list)
        for collection_id, name in queryset.values_list("collection", "name"):
            names[collection_id].append(name)
        for collection in Collection.objects.filter(pk__in=names):
            delete_documents(collection, names[collection.pk])
