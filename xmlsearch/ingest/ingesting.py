"""One ingest: build beside the live collection, then publish all of it at once."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from xmlsearch.ingest.arrivals import Arrival, Fate, Known
from xmlsearch.ingest.building import Built, build
from xmlsearch.ingest.companions import offer_companions, read_companion
from xmlsearch.ingest.listing import Listing, clean_name, list_paths
from xmlsearch.ingest.report import Report
from xmlsearch.jobs import Progress
from xmlsearch.limits import Refusal
from xmlsearch.models import Collection, Companion, Document, Job
from xmlsearch.storage import preparation, publishing
from xmlsearch.storage.drafts import Draft, drafting
from xmlsearch.storage.packs import PackWriter, Stored
from xmlsearch.storage.rows import insert_rows


def ingest_paths(
    name: str,
    paths: Sequence[Path],
    *,
    into: str = "",
    prune: bool = False,
    private: bool = False,
    progress: Progress = lambda _: None,
    prepare: Callable[[], None] = lambda: None,
) -> Report:
    """Ingest into the named collection, creating it if need be.

    `prepare` readies the database. A new one has nothing to tell, so it is made during the build.
    """
    started = timezone.now()
    if preparation.is_new() and not settings.REDIS_URL:  # A shared pool asks for the workers.
        collection = Collection(name=name)
    else:
        prepare()
        prepare = _nothing
        collection = Collection.objects.filter(name=name).first() or Collection(name=name)
    with drafting() as draft:
        ingest = Ingest(collection, list_paths(paths, draft.scratch, into), draft)
        ingest.build(progress, prepare)
        with transaction.atomic():
            report = ingest.publish(prune_under=into if prune else None)
            if private:
                Collection.objects.filter(pk=ingest.collection.pk).update(private=True)
            ingest.collection.jobs.create(
                kind=Job.Kind.INGEST,
                state=Job.State.DONE,
                progress=1,
                report=report.as_json(),
                created=started,
                started=started,
                finished=timezone.now(),
            )
    return report


class Ingest:
    def __init__(self, collection: Collection, listing: Listing, draft: Draft) -> None:
        self.collection = collection
        self._listing, self._draft = listing, draft
        self._options = collection.read_options
        self._offered = draft.scratch / "companions"
        self._report = Report(skipped=dict(listing.skipped), refused=dict(listing.refused))
        self._known: dict[str, Known] = {}
        self._built = Built[Fate]()
        self._new: dict[str, Fate] = {}
        self._included: dict[str, str] = {}
        self._companions: list[tuple[str, Stored]] = []

    def build(self, progress: Progress, meanwhile: Callable[[], None] = lambda: None) -> None:
        if self.collection.pk:
            for documents in publishing.documents_named(self.collection, [*self._listing.sources]):
                rows = documents.filter(problem="").values_list("name", *Known._fields)
                self._known |= {name: Known(*known) for name, *known in rows}
        offer_companions(self._listing, self._offered)
        arrivals = [
            Arrival(source, self._known.get(name), self._offered)
            for name, source in sorted(self._listing.sources.items())
        ]
        self._built = build(arrivals, self._options, self._draft, progress, meanwhile)
        self._sort_out()
        self._store_companions()
        stored = [fate.stored for fate in self._new.values() if fate.stored]
        packs = {original.pack for original in stored + [s for _, s in self._companions]}
        self._draft.seal([*sorted(packs), *self._built.block_files()])

    def publish(self, prune_under: str | None = None) -> Report:
        """With `prune_under`, also drop the files under that folder that were not given."""
        report = self._report
        if not (self._new or report.unchanged or report.refused):
            raise Refusal(f"No XML was found ({report.summary()}).")
        with transaction.atomic():
            if not self.collection.pk:
                self.collection, _ = Collection.objects.get_or_create(name=self.collection.name)
            with publishing.changing(self.collection.pk) as collection:
                gone = [*self._included, *self._missing(collection, prune_under)]
                report.removed = publishing.remove_documents(collection, gone)
                report.replaced = publishing.remove_documents(collection, list(self._new))
                report.added = sorted(self._new.keys() - report.replaced)
                ids = self._add_rows(collection)
                publishing.add_blocks(collection, self._options, self._built.blocks_by_id(ids))
                if self._new or report.removed:
                    publishing.request_upkeep(collection)
        return report

    def _sort_out(self) -> None:
        fates, report = self._built.outcomes, self._report
        # A chapter that a book includes is indexed in the book, and need not be whole by itself.
        included = {
            found[0]: name
            for name, fate in fates.items()
            for found in fate.companions.values()
            if found and found[0] in self._listing.sources
        }
        self._included = {name: by for name, by in included.items() if by not in included}
        report.refused |= self._built.refused
        for name, fate in fates.items():
            if fate.skipped:
                report.skipped[name] = fate.skipped
            elif name in self._included:
                pass
            elif fate.stored:
                self._new[name] = fate
            else:
                report.unchanged.append(name)
        for name, by in self._included.items():
            report.refused.pop(name, None)
            report.skipped[name] = f"read as part of {by}"

    def _store_companions(self) -> None:
        used = (found for fate in self._new.values() for found in fate.companions.values() if found)
        sources = self._listing.beside | self._listing.sources
        with PackWriter(self._draft) as pack:
            for sha256, name in {sha256: name for name, sha256 in used}.items():
                found = read_companion(self._offered, sources[name])
                if found.sha256 != sha256:
                    raise Refusal(f"{name} changed during the ingest. Try again.")
                self._companions.append((name, pack.keep(pack.begin(io.BytesIO(found.content)))))

    def _missing(self, collection: Collection, folder: str | None) -> list[str]:
        if folder is None:
            return []
        # An archive or folder that could not be read may hold the files that seem to be gone.
        for name, refusal in self._listing.refused.items():
            self._report.refused[name] = Refusal(f"{refusal}; so nothing was pruned")
            return []
        prefix = f"{clean_name(folder)}/".lstrip("/")
        given, stored = self._listing.sources, collection.documents.values_list("name", flat=True)
        return [name for name in stored if name.startswith(prefix) and name not in given]

    def _add_rows(self, collection: Collection) -> dict[str, int]:
        Companion.objects.bulk_create(
            [
                Companion(collection=collection, name=name, **stored._asdict())
                for name, stored in self._companions
            ],
            update_conflicts=True,  # The new copy also mends a damaged one.
            unique_fields=["collection", "sha256"],
            update_fields=["pack", "offset", "length"],
        )
        now = timezone.now()
        last = collection.documents.aggregate(last=Max("pk", default=0))["last"]
        insert_rows(
            Document,
            ["collection", "name", "companions", "problem", "added", *Stored._fields],
            (
                (collection.pk, name, fate.companions, "", now, *fate.stored)
                for name, fate in sorted(self._new.items())
                if fate.stored
            ),
        )
        return dict(collection.documents.filter(pk__gt=last).values_list("name", "pk"))


def _nothing() -> None:
    pass
