"""Taking files from a request, with their folders, and handing them to the worker."""

from typing import Any, NamedTuple

from django.core.exceptions import TooManyFilesSent
from django.core.files.uploadhandler import FileUploadHandler
from django.db import IntegrityError
from django.http import HttpRequest, QueryDict
from django.http.multipartparser import MultiPartParser, MultiPartParserError

from xmlsearch import limits
from xmlsearch.admin.access import keep_access, user_of
from xmlsearch.ingest.listing import clean_name
from xmlsearch.ingest.uploads import Staging, too_many_files
from xmlsearch.limits import MB, Refusal
from xmlsearch.models import Collection, Job
from xmlsearch.storage.packs import chunks_of


class Destination(NamedTuple):
    collection: Collection  # unsaved, if it is to be created
    into: str = ""
    prune: bool = False


class _Body:
    """A request's body that refuses to end early.

    Django takes a broken connection for the end, and half an upload would replace whole files.
    """

    def __init__(self, request: HttpRequest) -> None:
        declared = request.headers.get("Content-Length", "")
        if not declared.isdecimal():
            raise Refusal("An upload must state its size in a Content-Length header.")
        self._request, self._left = request, int(declared)

    def read(self, size: int, /) -> bytes:
        chunk: bytes = self._request.read(size)
        self._left -= len(chunk)
        if size and not chunk and self._left > 0:
            raise Refusal("The upload was cut short, so none of it was kept. Send it again.")
        return chunk


class _Stager(FileUploadHandler):
    """Django's handlers would hold a descriptor for each file, and a second copy of it."""

    chunk_size = MB // 4

    def __init__(self, staged: Staging) -> None:
        super().__init__()
        self._staged = staged
        self.names: list[str] = []

    def new_file(self, field_name: str, file_name: str, *details: Any, **more: Any) -> None:
        self._staged.begin(file_name)
        self.names.append(file_name)

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self._staged.write(raw_data)

    def file_complete(self, file_size: int) -> None:
        pass


class _FolderKeepingParser(MultiPartParser):
    def sanitize_file_name(self, file_name: str) -> str:
        """The name never becomes a path on disk, and the ingest judges it."""
        return clean_name(file_name.replace("%22", '"'))  # as browsers and curl send a quote


def receive_form(request: HttpRequest, staged: Staging) -> tuple[QueryDict, list[str]]:
    """Stage a multipart body's files. Gives its other fields, and the names of the files."""
    body: Any = _Body(request)
    stager = _Stager(staged)
    try:
        fields, _ = _FolderKeepingParser(request.META, body, [stager]).parse()
    except TooManyFilesSent:
        raise too_many_files() from None
    except MultiPartParserError as error:
        raise Refusal(f"The upload is not a readable multipart form: {error}") from None
    return fields, stager.names


def receive_file(request: HttpRequest, staged: Staging, name: str) -> None:
    """Stage the whole body as one file."""
    staged.begin(name)
    for chunk in chunks_of(_Body(request)):
        staged.write(chunk)


def submit(request: HttpRequest, staged: Staging, destination: Destination) -> Job:
    """Ask for the ingest. A new collection stays only if that succeeds."""
    collection, into, prune = destination
    if collection.pk:
        return staged.submit(collection, into=into, prune=prune)
    # No transaction around the rest: syncing gigabytes would hold up every other writer.
    try:
        collection.save()
    except IntegrityError:
        raise Refusal(f"Someone else has just created “{collection.name}”. Try again.") from None
    try:
        keep_access(user_of(request), collection)
        return staged.submit(collection, into=into, prune=prune)
    except Exception:
        Collection.objects.filter(pk=collection.pk, jobs=None, documents=None).delete()
        raise


def clean_folder(typed: str) -> str:
    folder = clean_name(typed.strip())
    if any(step.startswith(".") for step in folder.split("/")):
        raise Refusal("A folder's name cannot begin with a dot.")
    if len(folder.encode()) > limits.FILE_NAME_BYTES // 2:
        raise Refusal(f"A folder's name may be up to {limits.FILE_NAME_BYTES // 2} bytes long.")
    return folder
