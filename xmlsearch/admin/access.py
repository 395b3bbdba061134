"""Who may do what, for the admin and the API alike."""

from typing import cast

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest

from xmlsearch.catalog import collections_for
from xmlsearch.models import Collection, Job

# An upload replaces the files of the same name, so adding alone is not enough.
UPLOAD = ("add_document", "change_document")


def user_of(request: HttpRequest) -> User:
    """For views that only a known user reaches."""
    return cast(User, request.user)


def may(user: User, *codenames: str) -> bool:
    return user.has_perms(f"xmlsearch.{codename}" for codename in codenames)


def require(user: User, *codenames: str) -> None:
    for codename in codenames:
        if not may(user, codename):
            action = codename.replace("_", " ")
            raise PermissionDenied(f"Your account lacks the permission “Can {action}”.")


def may_upload(user: User) -> bool:
    return may(user, *UPLOAD)


def may_see_jobs(user: User) -> bool:
    """Whoever can start a job may watch it."""
    others = ("view_job", "change_job", "change_collection")
    return may_upload(user) or any(may(user, codename) for codename in others)


def jobs_for(user: User) -> QuerySet[Job]:
    if not may_see_jobs(user):
        return Job.objects.none()
    # The arguments of an upload list all its files.
    return Job.objects.filter(collection__in=collections_for(user)).defer("arguments")


def collection_named(user: User, name: str) -> Collection | None:
    """Compared here, because PostgreSQL fails on some text, such as a NUL."""
    return next((each for each in collections_for(user) if each.name == name), None)


def keep_access(user: User, collection: Collection) -> bool:
    """Open a private collection to whoever made it so. Says whether that was needed."""
    if collections_for(user).filter(pk=collection.pk).exists():
        return False
    collection.users.add(user)
    return True
