"""What a worker does now and then, unasked."""

from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from xmlsearch.models import Collection, Job, Worker
from xmlsearch.storage.publishing import needs_reindex
from xmlsearch.storage.sweeper import sweep

UPLOAD_REPORTS_KEPT = timedelta(days=90)


def keep_house(*, is_first: bool) -> None:
    for collection in Collection.objects.all():
        unfinished = collection.jobs.filter(kind=Job.Kind.REINDEX).exclude(state=Job.State.DONE)
        # One that failed gets another try at each start, not each minute.
        obstacles = unfinished.exclude(state=Job.State.FAILED) if is_first else unfinished
        if not obstacles.exists() and needs_reindex(collection):
            Job.objects.request(Job.Kind.REINDEX, collection)
        elif is_first and collection.blocks.exists():
            # Quick when it is current, and replaces one that is lost or of an older format.
            Job.objects.request(Job.Kind.NEIGHBORHOOD, collection)
    _forget_history()
    sweep()


def _forget_history() -> None:
    now = timezone.now()
    Worker.objects.filter(seen__lt=now - timedelta(hours=1)).delete()
    done = Job.objects.filter(state=Job.State.DONE)
    done.filter(kind=Job.Kind.INGEST, finished__lt=now - UPLOAD_REPORTS_KEPT).delete()
    later = done.filter(
        collection=OuterRef("collection"), kind=OuterRef("kind"), pk__gt=OuterRef("pk")
    )
    ended = Job.objects.filter(state__in=[Job.State.DONE, Job.State.FAILED])
    ended.exclude(kind=Job.Kind.INGEST).filter(Exists(later)).delete()
