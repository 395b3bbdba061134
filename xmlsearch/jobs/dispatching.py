"""Choosing which waiting jobs to send to the broker."""

from collections.abc import Callable
from datetime import timedelta

from django.utils import timezone

from xmlsearch.models import Job, Worker

# Nobody is waiting for these, so they take one place a worker, and leave the rest for uploads.
BACKGROUND = {Job.Kind.COMPACT, Job.Kind.NEIGHBORHOOD, Job.Kind.NODE}
SEND_AGAIN_AFTER = timedelta(seconds=5)


def dispatch(send: Callable[[int, bool], None]) -> None:
    """Call `send(job id, is in the background)`. A collection's jobs run in the order asked."""
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
    jobs = list(unfinished.only("collection", "kind", "state", "dispatched").order_by("pk"))
    if not jobs:
        return
    jobs.sort(key=lambda job: (job.state != Job.State.RUNNING, job.dispatched is None))
    places = max(1, Worker.objects.alive().count())
    lanes: set[tuple[int, bool]] = set()
    now = timezone.now()
    for job in jobs:
        is_background = job.kind in BACKGROUND
        lane = job.collection_id, is_background
        # A node is part of a job that is running in that lane already.
        is_blocked = lane in lanes and job.kind != Job.Kind.NODE
        if is_blocked or (is_background and places <= 0):
            continue
        lanes.add(lane)
        places -= is_background
        is_due = job.dispatched is None or job.dispatched < now - SEND_AGAIN_AFTER
        # Of several workers, only the one whose update takes effect sends the message.
        same = Job.objects.filter(pk=job.pk, state=job.state, dispatched=job.dispatched)
        if job.state == Job.State.WAITING and is_due and same.update(dispatched=now):
            send(job.pk, is_background)


def decline(job_id: int) -> None:
    """Have the job sent again at once, in the hope of a worker that has room for it."""
    Job.objects.filter(pk=job_id, state=Job.State.WAITING).update(dispatched=None)
