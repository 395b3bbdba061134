"""Parts that several model admins are made of."""

from typing import Any

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlencode

from xmlsearch.admin.access import collection_named, user_of
from xmlsearch.catalog import collections_for

# What ModelAdmin.get_deleted_objects returns: lines, counts, permissions lacking, and obstacles.
type Deletion = tuple[list[Any], dict[str, int], set[str], list[str]]

_NAMED_IN_A_DELETION = 100


class ModelAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    show_facets = admin.ShowFacets.NEVER
    empty_value_display = "–"


class PartOfCollectionAdmin(ModelAdmin):
    """For rows that belong to a collection, and that no form may write."""

    list_select_related = ("collection",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(collection__in=collections_for(request.user))

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class CollectionFilter(admin.SimpleListFilter):
    """Django's own filter would name every collection."""

    title = parameter_name = "collection"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(each.name, str(each)) for each in collections_for(request.user)]

    def has_output(self) -> bool:
        return True  # Otherwise Django would not apply it.

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (name := self.value()):
            return queryset
        chosen = collection_named(user_of(request), name)
        return queryset.filter(collection=chosen) if chosen else queryset.none()


def admin_url(name: str, *args: object, **query: object) -> str:
    path = reverse(f"admin:{name}", args=args)
    return f"{path}?{urlencode({key: str(value) for key, value in query.items()})}".rstrip("?")


def first_of(doomed: Any, count: int) -> list[str]:
    """Lines for a confirmation page, which must stay short for any number of rows."""
    lines = [str(each) for each in doomed[:_NAMED_IN_A_DELETION]]
    if (rest := count - len(lines)) > 0:
        lines.append(f"… and {rest:,} more")
    return lines
