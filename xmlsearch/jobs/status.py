"""Whether jobs are being done, for the admin and the health check."""

from dataclasses import dataclass

from django.db.models import Count

from xmlsearch.models import Job, Worker


@dataclass(frozen=True)
class WorkerStatus:
    workers: int
    waiting: int
    running: int
    failed: int
    problem: str  # What is wrong and what to do about it; empty when jobs are being done.


def worker_status() -> WorkerStatus:
    problems = list(Worker.objects.alive().values_list("problem", flat=True))
    counts = dict(Job.objects.values_list("state").annotate(Count("pk")))
    if not problems:
        problem = (
            "No worker is running, so uploads and suggestions are waiting. "
            "Start `xmlsearch serve` or `xmlsearch worker`."
        )
    else:
        problem = problems[0] if all(problems) else ""
    waiting, running, failed = (
        counts.get(state, 0) for state in (Job.State.WAITING, Job.State.RUNNING, Job.State.FAILED)
    )
    return WorkerStatus(len(problems), waiting, running, failed, problem)
