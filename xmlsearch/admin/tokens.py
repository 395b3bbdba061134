"""Making and revoking API tokens."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin import ActionLocation
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone

from xmlsearch.admin.access import user_of
from xmlsearch.admin.base import ModelAdmin
from xmlsearch.tokens.models import Token


class TokenForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_expires(self) -> Any:
        day = self.cleaned_data["expires"]
        if day and day < timezone.localdate():
            raise ValidationError("That day has passed.")
        return day


@admin.register(Token)
class TokenAdmin(ModelAdmin):
    form = TokenForm
    list_display = ("name", "user", "read_only", "created", "last_used", "expires")
    ordering = ("-created",)
    actions = ("revoke",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Token]:
        user = user_of(request)
        return Token.objects.all() if user.is_superuser else user.tokens.all()

    def get_fields(self, request: HttpRequest, obj: Token | None = None) -> Any:
        if obj:
            return self.list_display
        # A token for another user is a way to become that user.
        owner = ["user"] if user_of(request).is_superuser else []
        return ["name", *owner, "read_only", "expires"]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"user": request.user.pk}

    def get_actions(
        self, request: HttpRequest, action_location: ActionLocation = ActionLocation.CHANGE_LIST
    ) -> dict[str, Any]:
        actions = super().get_actions(request, action_location)
        actions.pop("delete_selected", None)
        return actions

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        one_button = {"show_save_and_continue": False, "show_save_and_add_another": False}
        return super().add_view(request, form_url, one_button)

    def save_model(self, request: HttpRequest, obj: Token, form: Any, change: bool) -> None:
        obj.user = form.cleaned_data.get("user", request.user)
        vars(obj)["secret"] = obj.issue()

    def response_add(
        self, request: HttpRequest, obj: Token, post_url_continue: str | None = None
    ) -> HttpResponse:
        """No redirect, which would have to keep the secret in a cookie or the session."""
        context = {
            **self.admin_site.each_context(request),
            "title": f"Token “{obj}”",
            "opts": self.opts,
            "secret": vars(obj)["secret"],
            "search_address": request.build_absolute_uri(reverse("api-search")),
        }
        return TemplateResponse(request, "admin/token_made.html", context)

    @admin.action(description="Revoke selected tokens", permissions=["delete"])
    def revoke(self, request: HttpRequest, queryset: QuerySet[Token]) -> None:
        self.log_deletions(request, queryset)
        count, _ = queryset.delete()
        self.message_user(request, f"Revoked: {count:,}.")
