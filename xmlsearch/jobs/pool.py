"""Spreading the parts of one job over this machine's cores and, with Redis, over other workers.

A shared part is a file in the draft's scratch folder, and belongs to whoever holds its lock. Other
workers are only invited. The job's own processes go through every part too, so a lost message or a
dead worker costs time and nothing else. A part may therefore run twice: it must write only new
files of the draft, and must not use the database.
"""

import logging
import multiprocessing
import pickle
import socket
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings

from xmlsearch.jobs.processes import follow_parent, reuse_freed_memory
from xmlsearch.models import Worker
from xmlsearch.storage.drafts import Draft
from xmlsearch.storage.folder import is_locked, locked

logger = logging.getLogger(__name__)


class Pool[Result]:
    """Submit parts, then take their results in the order they finish."""

    def __init__(self, draft: Draft, *, parallel: bool = True) -> None:
        self._draft = draft
        self._is_shared = self._is_inviting = parallel and bool(settings.REDIS_URL)
        self._executor: ProcessPoolExecutor | None = None
        self._pending: dict[Future[Any], Path | None] = {}
        self._submitted = 0
        self.width: int = settings.BUILD_PROCESSES if parallel else 1
        if parallel:
            reuse_freed_memory()
            self._executor = ProcessPoolExecutor(
                self.width, multiprocessing.get_context("fork"), follow_parent
            )
        if self._is_shared:
            self.width *= max(1, Worker.objects.alive().count())

    def __enter__(self) -> Pool[Result]:
        return self

    def __exit__(self, *_: object) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=True)

    def submit(self, function: Callable[..., Result], *arguments: Any) -> None:
        """The function and its arguments must be picklable."""
        part = partial(function, *arguments)
        if not self._is_shared:
            self._start(part)
            return
        self._submitted += 1
        path = self._draft.scratch / f"{self._submitted:08}.part"
        _save(path, part)
        self._start(partial(_perform, path, wait=False), path)
        self._invite()

    def results(self, leaving: int = 0) -> Iterator[Result]:
        """Yield results until no more than `leaving` parts are unfinished."""
        while len(self._pending) > leaving:
            for future in wait(self._pending, return_when=FIRST_COMPLETED).done:
                path, result = self._pending.pop(future), future.result()
                if path is None:
                    yield result
                elif result:
                    yield pickle.loads(path.with_suffix(".result").read_bytes())
                else:
                    # Another worker has it. Come back when the untouched parts are done.
                    self._start(partial(_perform, path, wait=True), path)

    def _start(self, call: Callable[[], Any], path: Path | None = None) -> None:
        if self._executor:
            with warnings.catch_warnings():
                # The one thread at the time of the fork only waits for the parent to end.
                warnings.filterwarnings("ignore", ".*multi-threaded", DeprecationWarning)
                future = self._executor.submit(call)
        else:
            future = Future()
            future.set_result(call())
        self._pending[future] = path

    def _invite(self) -> None:
        from kombu.exceptions import OperationalError

        from xmlsearch.celery import ASSIST, app

        try:
            if self._is_inviting:
                app.send_task(ASSIST, [self._draft.token])
        except OperationalError:
            self._is_inviting = False


def free_part(draft: Draft) -> Path | None:
    """A part of someone else's job that nobody is working on."""
    parts = sorted(draft.scratch.glob("*.part"))
    if parts and is_locked(draft.lock):
        return next((path for path in parts if not is_locked(path.with_suffix(".lock"))), None)
    return None


def assist(draft: Draft) -> None:
    """Do the free parts of another worker's job."""
    reuse_freed_memory()
    try:
        while path := free_part(draft):
            if _perform(path, wait=False):
                logger.info("did part %s of %s on %s", path.stem, draft.token, socket.gethostname())
    except Exception as error:
        # Its owner will do the part, and report the error if it comes again.
        logger.warning("left a part of %s undone: %r", draft.token, error)


def _perform(path: Path, *, wait: bool) -> bool:
    """Whether the part is done by the time this returns."""
    with locked(path.with_suffix(".lock"), wait=wait) as got:
        if got and path.exists():
            _save(path.with_suffix(".result"), pickle.loads(path.read_bytes())())
            path.unlink()
        return got


def _save(path: Path, value: object) -> None:
    unfinished = path.with_suffix(".unfinished")
    unfinished.write_bytes(pickle.dumps(value))
    unfinished.replace(path)
