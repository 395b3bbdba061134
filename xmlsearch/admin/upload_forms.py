"""Where an upload is to go. Its files are not form fields: see `receiving`."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from xmlsearch.admin.access import may
from xmlsearch.admin.collection_form import NAME_TAKEN
from xmlsearch.admin.receiving import Destination, clean_folder
from xmlsearch.catalog import collections_for
from xmlsearch.ingest.archives import ARCHIVE_ENDINGS
from xmlsearch.ingest.sniffing import DEFINITION_ENDINGS
from xmlsearch.ingest.uploads import Staging
from xmlsearch.limits import Refusal
from xmlsearch.models import Collection, Document

_OF_A_NEW_COLLECTION = ("name", "title", "language", "private")


class UploadForm(forms.Form):
    collection = forms.ModelChoiceField(Collection.objects.none(), to_field_name="name")
    into = forms.CharField(
        label="Folder in the collection",
        required=False,
        help_text="Put before each file's name, such as letters/1920.",
    )
    unwrap = forms.BooleanField(
        label="Leave out the chosen folder's own name",
        required=False,
        help_text="letters/a.xml becomes a.xml, as it does with the ingest command.",
    )
    prune = forms.BooleanField(
        label="Delete the files that this upload lacks",
        required=False,
        help_text="If you chose just one folder, or named one above, only within that. "
        "Otherwise in the whole collection.",
    )

    def __init__(self, user: User, data: Any = None, **options: Any) -> None:
        super().__init__(data, label_suffix="", **options)
        choice: Any = self.fields["collection"]
        choice.queryset = collections_for(user)
        choice.label_from_instance = _label
        choice.empty_label = "Choose one"
        choice.error_messages["invalid_choice"] = "There is no such collection."
        if may(user, "add_collection"):
            choice.required, choice.empty_label = False, "A new collection"
            self.fields |= forms.fields_for_model(Collection, _OF_A_NEW_COLLECTION)
            self.fields["name"].required = self.fields["language"].required = False
            self.fields["private"].help_text = "Open only to you and to superusers, at first."
        if not may(user, "delete_document"):
            self.fields["prune"].disabled = True
            self.fields["prune"].help_text = "Your account may not delete files."

    def new_collection_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in _OF_A_NEW_COLLECTION if name in self.fields]

    def option_fields(self) -> list[forms.BoundField]:
        return [self["into"], self["unwrap"], self["prune"]]

    def has_options(self) -> bool:
        return any(field.value() for field in self.option_fields())

    def clean_into(self) -> str:
        try:
            return clean_folder(self.cleaned_data["into"])
        except Refusal as refusal:
            raise ValidationError(str(refusal)) from None

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "collection" not in data:
            return data
        if data["collection"] is None:
            data["collection"] = self._new_collection()
        elif data.get("name") or (data.get("private") and not data["collection"].private):
            # Going on would put files meant for a new or private collection into this one.
            self.add_error(
                "collection", "Choose “A new collection”, or clear the fields that describe one."
            )
        return data

    def _new_collection(self) -> Collection:
        data = self.cleaned_data
        given = {field: data[field] for field in _OF_A_NEW_COLLECTION if data.get(field)}
        collection = Collection(**given)
        if not collection.name and "name" not in self.errors:
            self.add_error("name", "Name the new collection, or choose an existing one.")
        elif Collection.objects.filter(name=collection.name).exists():
            self.add_error("name", NAME_TAKEN)
        try:
            collection.clean_fields(exclude=self.errors.keys())
        except ValidationError as error:
            self.add_error(None, error)
        return collection

    def arrange(self, staged: Staging, names: list[str]) -> Destination:
        data = self.cleaned_data
        into = data["into"]
        tops = {name.partition("/")[:2] for name in names}
        top, slash = tops.pop()
        if slash and not tops:
            # One folder was chosen. As part of `into`, it also bounds what pruning may delete.
            staged.rename(lambda name: name.partition("/")[2])
            into = into if data["unwrap"] else clean_folder(f"{into}/{top}")
        return Destination(data["collection"], into, data["prune"])


class ReplacementForm(forms.Form):
    """One file of any name, with the DTDs that it needs, to take the place of a document."""

    def __init__(self, document: Document, data: Any = None) -> None:
        super().__init__(data)
        self.document = document

    def arrange(self, staged: Staging, names: list[str]) -> Destination:
        main = [name for name in names if not name.lower().endswith(DEFINITION_ENDINGS)]
        if len(main) != 1 or main[0].lower().endswith(ARCHIVE_ENDINGS):
            raise Refusal("Choose one XML file, and any DTD that it needs.")
        new_name = self.document.name + (".gz" if main[0].lower().endswith(".gz") else "")
        staged.rename(lambda name: new_name if name == main[0] else name)
        return Destination(self.document.collection)


def _label(collection: Collection) -> str:
    title = f" ({collection.title})" if collection.title else ""
    return f"{collection.name}{title}{', private' if collection.private else ''}"
