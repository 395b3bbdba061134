"""A link that makes the first admin, and stops working for good once there is one."""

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

from xmlsearch.models import Installation, new_token


def setup_path() -> str | None:
    """The link's path, if there is no superuser. It stays the same until there has been one."""
    if _has_superuser():
        Installation.objects.update(setup_seed="")  # A restore adds users without any signal.
        return None
    Installation.objects.filter(setup_seed="").update(setup_seed=new_token())
    return reverse("first-admin", args=[_token(Installation.objects.get().setup_seed)])


@never_cache
def create_first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if not _opens(token):
        raise Http404
    user = User(is_staff=True, is_superuser=True)
    form: UserCreationForm[User] = UserCreationForm(request.POST or None, instance=user)
    if form.is_valid():
        with transaction.atomic():
            Installation.objects.select_for_update().first()
            if not _opens(token):
                raise Http404
            form.save()
        login(request, user)
        return redirect("admin:index")
    context = {**admin.site.each_context(request), "title": "Create the first admin", "form": form}
    return render(request, "admin/first_admin.html", context)


def _has_superuser() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def _opens(token: str) -> bool:
    seed = Installation.objects.get().setup_seed
    return bool(seed) and constant_time_compare(token, _token(seed)) and not _has_superuser()


def _token(seed: str) -> str:
    return salted_hmac("first admin", seed, algorithm="sha256").hexdigest()[:32]
