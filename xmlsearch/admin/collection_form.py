"""A collection's settings, checked against the XML that it holds."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, ClassVar

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from xmlsearch.catalog import snapshot_for
from xmlsearch.documents import parse_tag_path
from xmlsearch.index import DamagedBlock, Snapshot
from xmlsearch.limits import Refusal
from xmlsearch.models import Collection, lines_of
from xmlsearch.search import Request, search
from xmlsearch.text.stemming import has_stemmer, language_code

# The same for a collection that the user cannot see, of which it must say no more.
NAME_TAKEN = "This name is taken. Choose another."

_PATH_SETTINGS = {
    "excluded_paths": "excluded path",
    "record_tag": "record tag",
    "title_path": "title path",
}


class CollectionForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        error_messages: ClassVar = {"name": {"unique": NAME_TAKEN}}
        widgets: ClassVar = {"excluded_paths": forms.Textarea({"rows": 4, "spellcheck": "false"})}

    def clean_record_tag(self) -> str:
        text: str = self.cleaned_data["record_tag"]
        try:
            is_attribute = text and parse_tag_path(text)[-1].name.startswith("@")
        except Refusal:
            return text  # The model's validator says why.
        if is_attribute:
            raise ValidationError("A record is an element, not an attribute.")
        return text

    def clean_excluded_paths(self) -> str:
        return "\n".join(dict.fromkeys(lines_of(self.cleaned_data["excluded_paths"])))

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        chosen = any(data.get(field) for field in ("users", "groups") if field in self.changed_data)
        if chosen and not data.get("private"):
            self.add_error(
                "private", "Tick this to keep others out, or choose no users and groups."
            )
        return data


def remarks(user: User, old: Collection, new: Collection) -> Iterator[tuple[int, str]]:
    """Messages on the changed settings. Ask before saving, while the index holds what they hide.

    A mistyped path is valid and does nothing, which for an exclusion means a leak.
    """
    if new.language != old.language and not has_stemmer(language_code(new.language)):
        text = f"There are no word endings for “{new.language}”, so words match only as spelled."
        yield messages.WARNING, text
    if old.pk:
        # A damaged index must not keep anyone from changing the settings.
        with suppress(DamagedBlock, OSError):
            for setting, path in _new_paths(old, new):
                yield from _remarks_on(setting, path, snapshot_for(user, [old.name]))


def _new_paths(old: Collection, new: Collection) -> Iterator[tuple[str, str]]:
    for field, setting in _PATH_SETTINGS.items():
        known = lines_of(getattr(old, field))
        yield from ((setting, path) for path in lines_of(getattr(new, field)) if path not in known)


def _remarks_on(setting: str, path: str, index: Snapshot) -> Iterator[tuple[int, str]]:
    result = search(index, Request(tag=path, per_group=0, suggest=False))
    if result.total:
        places = "1 place" if result.total == 1 else f"{result.total:,} places"
        yield messages.INFO, f"The {setting} “{path}” matches {places}."
    elif index.parts and not result.error:
        nearest = "".join(f" Did you mean “{way.tag}”?" for way in result.advice[:1] if way.tag)
        yield messages.WARNING, f"The {setting} “{path}” matches nothing so far.{nearest}"
