"""The files of the collections: finding, replacing and deleting them."""

from collections import defaultdict
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import filesizeformat, pluralize
from django.template.response import TemplateResponse
from django.urls import reverse

from xmlsearch.admin.access import may_upload, user_of
from xmlsearch.admin.base import CollectionFilter, PartOfCollectionAdmin, first_of
from xmlsearch.models import Collection, Document
from xmlsearch.storage.publishing import delete_documents


@admin.register(Document)
class DocumentAdmin(PartOfCollectionAdmin):
    list_display = ("name", "collection", "file_size", "added", "problem")
    list_filter = (CollectionFilter, ("problem", admin.EmptyFieldListFilter))
    search_fields = ("name",)
    ordering = ("collection_id", "name")
    actions = ("delete_selected",)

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

    def delete_model(self, request: HttpRequest, obj: Document) -> None:
        delete_documents(obj.collection, [obj.name])

    @admin.action(description="Delete selected files", permissions=["delete"])
    def delete_selected(
        self, request: HttpRequest, queryset: QuerySet[Document]
    ) -> HttpResponse | None:
        """Django's own loads every row, and has the browser send back every id."""
        if "post" not in request.POST:
            context = {
                **self.admin_site.each_context(request),
                "title": "Delete files",
                "opts": self.opts,
                "count": queryset.count(),
                "names": first_of(queryset, queryset.count()),
                "selected": request.POST.getlist(ACTION_CHECKBOX_NAME),
            }
            return TemplateResponse(request, "admin/delete_files.html", context)
        names: dict[int, list[str]] = defaultdict(list)
        for collection_id, name in queryset.values_list("collection", "name").iterator():
            names[collection_id].append(name)
        for collection in Collection.objects.filter(pk__in=names):
            count = len(delete_documents(collection, names[collection.pk]))
            done = f"Deleted {count:,} file{pluralize(count)} of {collection}."
            self.log_change(request, collection, done)
            self.message_user(request, done, messages.SUCCESS)
        return None
