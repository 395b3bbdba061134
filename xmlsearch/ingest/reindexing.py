"""Rebuilding a collection's index from its originals, beside the live one."""

from collections.abc import Callable
from contextlib import closing
from typing import Any, NamedTuple

from xmlsearch.documents import Piece, ReadOptions, read_pieces
from xmlsearch.ingest.building import build
from xmlsearch.ingest.report import Report
from xmlsearch.jobs import Progress
from xmlsearch.limits import Refusal
from xmlsearch.models import Collection, Job
from xmlsearch.storage import publishing
from xmlsearch.storage.drafts import drafting
from xmlsearch.storage.folder import rewriting
from xmlsearch.storage.packs import (
    DamagedOriginal,
    OriginalReader,
    PackWriter,
    Stored,
    stream_original,
)


class _Kept(NamedTuple):
    id: int
    name: str
    stored: Stored
    companions: dict[str, Stored]

    @property
    def size(self) -> int:
        return self.stored.size

    def read(self, options: ReadOptions, _: PackWriter, take: Callable[[Piece], None]) -> int:
        try:
            with closing(OriginalReader(self.stored)) as stream:
                for piece in read_pieces(stream, self.name, options, self._companion):
                    take(piece)
        except DamagedOriginal as damage:
            raise Refusal(f"{damage}; ingest the file again, or restore a backup") from damage
        return self.id

    def _companion(self, reference: str) -> bytes | None:
        stored = self.companions.get(reference)
        return b"".join(stream_original(stored)) if stored else None


def reindex_job(job: Job, progress: Progress) -> dict[str, Any]:
    report = reindex(job.collection, progress)
    if report.refused:
        name, refusal = min(report.refused.items())
        raise Refusal(f"{len(report.refused):,} of its files cannot be read. {name}: {refusal}")
    return report.as_json()


def reindex(collection: Collection, progress: Progress = lambda _: None) -> Report:
    """Switch to the new index, unless it lacks a file and the old one is still good."""
    with rewriting(collection.pk), drafting() as draft:
        current = Collection.objects.filter(pk=collection.pk).first()
        if current is None:
            raise publishing.CollectionGone
        waiting = current.jobs.filter(kind=Job.Kind.REINDEX, state=Job.State.WAITING)
        asked = list(waiting.values_list("pk", flat=True))
        options, originals = current.read_options, _originals(current)
        built = build(originals, options, draft, progress)
        report = Report(refused=built.refused)
        for original in originals:
            if refusal := built.refused.get(original.name):
                current.documents.filter(pk=original.id).update(problem=str(refusal))
        if built.refused and not publishing.needs_reindex(current):
            return report
        draft.seal(built.block_files())
        with publishing.changing(current.pk) as current:
            # A block that an ingest added meanwhile holds none of these, and stays.
            ids = {original.id for original in originals}
            for block in current.blocks.all():
                if not ids.isdisjoint(block.slots):
                    block.delete()
            publishing.add_blocks(current, options, built.blocks_by_id(built.outcomes))
            for document in current.documents.exclude(problem=""):
                if built.outcomes.get(document.name) == document.pk:
                    current.documents.filter(pk=document.pk).update(problem="")
            waiting.filter(pk__in=asked).delete()
            publishing.request_upkeep(current)
        report.reindexed = list(built.outcomes)
        return report


def _originals(collection: Collection) -> list[_Kept]:
    rows = collection.documents.values_list("pk", "name", "companions", *Stored._fields)
    documents = sorted(rows, key=lambda row: row[1])
    companions = {
        companion.sha256: Stored.of(companion) for companion in collection.companions.all()
    }
    return [
        _Kept(
            pk,
            name,
            Stored(*stored),
            {reference: companions[found[1]] for reference, found in asked.items() if found},
        )
        for pk, name, asked, *stored in documents
    ]
