"""Reading back everything that is stored."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.db import connection

from xmlsearch import index
from xmlsearch.models import Block, Collection, Companion, Document, Original
from xmlsearch.storage.folder import files_kept, locate
from xmlsearch.storage.packs import DamagedOriginal, Stored, stream_original

_INGEST_AGAIN = "ingest it again, or restore a backup"
_REINDEX = "run `xmlsearch reindex`"


class Fault(NamedTuple):
    subject: str
    cause: str
    cure: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.cause}; {self.cure}"


def verify_database() -> Iterator[Fault]:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA integrity_check")
            findings = [finding for (finding,) in cursor.fetchall() if finding != "ok"]
        yield from (Fault("the database", finding, "restore a backup") for finding in findings)


def verify(collection: Collection, progress: Callable[[float], None]) -> list[Fault]:
    """Also marks each damaged document, so that ingesting the same file again replaces it."""
    with files_kept():
        documents, companions, blocks = _at_one_moment(collection)
        faults = list(_verify_originals(documents, companions, progress))
        faults += _verify_index(documents, blocks)
        for upload in collection.jobs.exclude(upload="").values_list("upload", flat=True):
            if not locate(upload).exists():
                faults.append(Fault(upload, "an upload is missing", "upload its files again"))
    return faults


def _at_one_moment(collection: Collection) -> tuple[list[Document], list[Companion], list[Block]]:
    revision = Collection.objects.filter(pk=collection.pk).values_list("revision", flat=True)
    while True:
        before = revision.first()
        documents = list(collection.documents.order_by("pack", "offset"))
        companions, blocks = list(collection.companions.all()), list(collection.blocks.all())
        if revision.first() == before:
            return documents, companions, blocks


def _damage(original: Original) -> str:
    try:
        for _ in stream_original(Stored.of(original)):
            pass
    except (DamagedOriginal, OSError) as damage:
        return str(damage)
    return ""


def _verify_originals(
    documents: list[Document], companions: list[Companion], progress: Callable[[float], None]
) -> Iterator[Fault]:
    sound = {companion.sha256 for companion in companions if not _damage(companion)}
    total, done = sum(document.size for document in documents), 0
    for document in documents:
        lost = [
            found[0] for found in document.companions.values() if found and found[1] not in sound
        ]
        damage = _damage(document) or (lost and f"the stored copy of its {lost[0]} is damaged")
        if damage:
            Document.objects.filter(pk=document.pk).update(problem=f"{damage}; {_INGEST_AGAIN}")
            yield Fault(document.name, damage, _INGEST_AGAIN)
        done += document.size
        progress(done / total)


def _verify_index(documents: list[Document], blocks: list[Block]) -> Iterator[Fault]:
    names = {document.pk: document.name for document in documents}
    # One from an earlier release is not damaged: it is replaced before it is ever read.
    for block in [block for block in blocks if block.format >= index.FORMAT_VERSION]:
        try:
            opened = index.Block(locate(block.file))
            opened.verify()
        except index.DamagedBlock as damage:
            yield Fault("the index", str(damage), _REINDEX)
            continue
        masked = set(block.masked)
        served = [None if at in masked else name for at, name in enumerate(opened.documents)]
        listed = [None if at in masked else names.get(pk, "") for at, pk in enumerate(block.slots)]
        if served != listed:
            yield Fault("the index", f"{block.file} does not hold the files it should", _REINDEX)
    indexed = {document for block in blocks for document in block.slots}
    for document in documents:
        if document.pk not in indexed:
            yield Fault(document.name, "it is not in the index", document.problem or _REINDEX)
