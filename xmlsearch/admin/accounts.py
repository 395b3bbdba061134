"""Django's pages for users and groups, without telling of the collections that are open to them."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as stock
from django.contrib.auth.models import Group, User
from django.http import HttpRequest

from xmlsearch.admin.base import Deletion, ModelAdmin, first_of


class DiscreetDeletion(ModelAdmin):
    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Deletion:
        """Django would list each grant of a collection, and the user's log of changes."""
        return first_of(objs, len(objs)), {str(self.opts.verbose_name_plural): len(objs)}, set(), []


admin.site.unregister([User, Group])


@admin.register(User)
class UserAdmin(DiscreetDeletion, stock.UserAdmin):  # type: ignore[type-arg]
    pass


@admin.register(Group)
class GroupAdmin(DiscreetDeletion, stock.GroupAdmin):
    pass
