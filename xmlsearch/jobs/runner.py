"""Running one job, exactly once at a time, and recording how it ended."""

import logging
import time
from typing import Any

from django.db import InterfaceError, OperationalError
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from xmlsearch.jobs import Progress
from xmlsearch.jobs.failures import explain
from xmlsearch.limits import JOB_ATTEMPTS
from xmlsearch.models import Job
from xmlsearch.storage.folder import is_locked, lock_file, locked

logger = logging.getLogger(__name__)

# Each is called as handler(job, progress), and may return a report for `Job.report`.
HANDLERS: dict[str, str] = {
    Job.Kind.INGEST: "xmlsearch.ingest.uploads.ingest_job",
    Job.Kind.REINDEX: "xmlsearch.ingest.reindexing.reindex_job",
    Job.Kind.COMPACT: "xmlsearch.storage.compaction.compact_job",
    Job.Kind.NEIGHBORHOOD: "xmlsearch.neighborhoods.building.neighborhood_job",
    Job.Kind.NODE: "xmlsearch.neighborhoods.building.node_job",
}


def run_job(job_id: int) -> None:
    lock = lock_file(f"job-{job_id}")
    with locked(lock, wait=False) as got:
        if not got:
            return
        row = Job.objects.filter(pk=job_id)
        if row.filter(state=Job.State.WAITING).update(
            state=Job.State.RUNNING, attempts=F("attempts") + 1, started=timezone.now(), progress=0
        ) and (job := row.select_related("collection").first()):
            _run(job)
        # A job that is done never runs again, so nobody can need this lock.
        if not row.exclude(state=Job.State.DONE).exists():
            lock.unlink(missing_ok=True)


def recover_interrupted() -> None:
    """Put back the jobs whose process has died, or fail those that keep killing it."""
    running = Job.objects.filter(state=Job.State.RUNNING)
    for job_id, attempts in running.values_list("pk", "attempts"):
        if is_locked(lock_file(f"job-{job_id}")):
            continue
        row = running.filter(pk=job_id, attempts=attempts)
        if attempts < JOB_ATTEMPTS:
            if row.update(state=Job.State.WAITING, dispatched=None):
                logger.warning("job %s was interrupted and will run again", job_id)
        elif row.update(
            state=Job.State.FAILED,
            finished=timezone.now(),
            error=f"Its process died {attempts} times, which is the limit. "
            "The machine may have run out of memory: see the worker's log.",
        ):
            logger.error("job %s failed: its process died %s times", job_id, attempts)


def give_back(job_id: int) -> None:
    """For a job stopped on purpose, which must not count as one of its attempts."""
    if not is_locked(lock_file(f"job-{job_id}")):
        Job.objects.filter(pk=job_id, state=Job.State.RUNNING).update(
            state=Job.State.WAITING, dispatched=None, attempts=F("attempts") - 1
        )


def retry(job: Job) -> None:
    """Give a failed job a fresh start. A failed upload keeps its files for this."""
    Job.objects.filter(pk=job.pk, state=Job.State.FAILED).update(
        state=Job.State.WAITING, attempts=0, error="", dispatched=None, finished=None, progress=0
    )


def _run(job: Job) -> None:
    label = f"job {job.pk} ({job.kind} {job.collection.name})"
    logger.info("%s started", label)
    began = time.monotonic()
    outcome: dict[str, Any]
    try:
        report = import_string(HANDLERS[job.kind])(job, _progress_of(job))
    except (InterfaceError, OperationalError) as error:
        if job.attempts < JOB_ATTEMPTS:
            raise  # The database may be back in a moment, and the job counts as interrupted.
        outcome = {"state": Job.State.FAILED, "error": explain(error)}
    except Exception as error:
        cause = explain(error)
        logger.error("%s failed: %s", label, cause or error, exc_info=not cause)
        outcome = {"state": Job.State.FAILED, "error": cause or f"Unexpected error: {error!r}"}
    else:
        logger.info("%s done in %.1f s", label, time.monotonic() - began)
        outcome = {"state": Job.State.DONE, "progress": 1, "report": report or {}}
        outcome |= {"upload": "", "arguments": {}}
    Job.objects.filter(pk=job.pk).update(finished=timezone.now(), **outcome)


def _progress_of(job: Job) -> Progress:
    saved = time.monotonic()

    def progress(share: float) -> None:
        nonlocal saved
        if time.monotonic() - saved > 0.5:
            saved = time.monotonic()
            Job.objects.filter(pk=job.pk).update(progress=share)

    return progress
