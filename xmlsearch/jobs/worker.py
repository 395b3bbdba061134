"""The Celery worker, and the clerk beside it that feeds it from the database."""

import logging
import multiprocessing
import multiprocessing.connection
import os
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone
from kombu.exceptions import OperationalError

from xmlsearch.celery import ASSIST, RUN_JOB, app
from xmlsearch.jobs import child, runner
from xmlsearch.jobs.dispatching import decline, dispatch
from xmlsearch.jobs.housekeeping import keep_house
from xmlsearch.jobs.pool import free_part
from xmlsearch.models import Worker, new_token
from xmlsearch.storage.drafts import Draft

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.15
_HOUSEKEEPING_SECONDS = 30
_forks = multiprocessing.get_context("forkserver")
_children: dict[BaseProcess, int | None] = {}  # with the job that each is running
_background_place = threading.Lock()
# Starting a process reaps any that have ended, and an exit status can be read only once.
_reaping = threading.Lock()
_stopping = threading.Event()


@app.task(name=RUN_JOB)  # type: ignore[untyped-decorator]
def run_job(job_id: int, is_background: bool) -> None:
    if not is_background:
        _in_child(job_id, child.run_job, job_id, False)
    elif _background_place.acquire(blocking=False):
        try:
            _in_child(job_id, child.run_job, job_id, True)
        finally:
            _background_place.release()
    else:
        try:
            decline(job_id)
        finally:
            connection.close()


@app.task(name=ASSIST)  # type: ignore[untyped-decorator]
def assist(token: str) -> None:
    with suppress(FileNotFoundError):  # The job has ended.
        if token.isalnum() and free_part(Draft(token)):
            _in_child(None, child.assist, token)


def work() -> None:
    """Run until a signal says to stop."""
    name = f"{socket.gethostname()}:{os.getpid()}:{new_token()[:4]}"
    handlers = [path.rpartition(".")[0] for path in runner.HANDLERS.values()]
    _forks.set_forkserver_preload([child.__name__, *handlers])
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: _stop(name))
    _every(Worker.HEARTBEAT.total_seconds(), lambda: _beat(name))
    _every(1, runner.recover_interrupted)
    _every(_POLL_SECONDS, _dispatch)
    first = iter([True])
    _every(_HOUSEKEEPING_SECONDS, lambda: keep_house(is_first=next(first, False)))
    logger.info("worker %s started", name)
    app.WorkController(
        hostname=name,
        pool_cls="threads",
        concurrency=max(3, settings.BUILD_PROCESSES),
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _in_child(job_id: int | None, target: Callable[..., None], *arguments: object) -> None:
    if _stopping.is_set():
        return
    process = _forks.Process(target=target, args=arguments)
    with _reaping:
        process.start()
        _children[process] = job_id
    multiprocessing.connection.wait([process.sentinel])
    with _reaping:
        process.join()
    if not _stopping.is_set():
        del _children[process]
        if process.exitcode:
            logger.warning("the process of job %s ended with status %s", job_id, process.exitcode)


def _every(seconds: float, step: Callable[[], None]) -> None:
    def repeat() -> None:
        while not _stopping.is_set():
            try:
                step()
            except Exception as error:
                logger.error("%r", error, exc_info=not isinstance(error, Error | OSError))
                connection.close()
                time.sleep(2)
            time.sleep(seconds)

    threading.Thread(target=repeat, daemon=True).start()


def _dispatch() -> None:
    with suppress(OperationalError):  # The heartbeat reports it, and the job is sent again.
        dispatch(run_job.delay)


def _beat(name: str) -> None:
    problem = ""
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError:
        problem = "The worker cannot reach Redis, so jobs are waiting. Check it, and REDIS_URL."
    Worker.objects.update_or_create(
        name=name, defaults={"seen": timezone.now(), "problem": problem}
    )


def _stop(name: str) -> None:
    """Stop now: a job can start again, and may have hours to go."""
    if _stopping.is_set():
        return
    _stopping.set()
    try:
        children = dict(_children)
        for process in children:
            process.kill()
        if children:
            time.sleep(0.3)  # for their own children to follow, and let go of the locks
        for job_id in filter(None, children.values()):
            runner.give_back(job_id)
        Worker.objects.filter(name=name).delete()
        logger.info("worker %s stopped", name)
    finally:
        os._exit(0)
