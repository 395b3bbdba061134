"""A link that makes the first admin, and stops working once there is one."""

from django.contrib import admin
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.views.decorators.cache import never_cache

from xmlsearch.models import Installation


def setup_path() -> str | None:
    """The link's path, while it works."""
    return reverse("first-admin", args=[_token()]) if _is_open() else None


@never_cache
def create_first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if not (constant_time_compare(token, _token()) and _is_open()):
        raise Http404
    user = User(is_staff=True, is_superuser=True)
    form: UserCreationForm[User] = UserCreationForm(request.POST or None, instance=user)
    if form.is_valid():
        with transaction.atomic():
            Installation.objects.select_for_update().first()
            if not _is_open():
                raise Http404
            form.save()
        login(request, user)
        return redirect("admin:index")
    context = {**admin.site.each_context(request), "title": "Create the first admin", "form": form}
    return render(request, "admin/first_admin.html", context)


def _is_open() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def _token() -> str:
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:32]
