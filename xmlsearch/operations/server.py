"""Gunicorn and the Celery worker, as two supervised children that end with their parent."""

import gc
import logging
import multiprocessing
import multiprocessing.connection
import os
import signal
import socket
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.template import engines
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from xmlsearch.jobs.processes import follow_parent, keep_a_small_heap
from xmlsearch.operations.prefix import under_prefix
from xmlsearch.operations.turns import in_turns

logger = logging.getLogger(__name__)

_THREADS = 8
_SECONDS_TO_FINISH = 3
_STOP_SIGNALS = signal.SIGINT, signal.SIGTERM


def supervise(listener: socket.socket, *, with_worker: bool) -> int:
    """Run until told to stop, or until the web server ends. Returns an exit status."""
    connections.close_all()
    # A script's background job starts with SIGINT ignored, but Gunicorn would still stop on it.
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    children: list[BaseProcess] = []
    try:
        web = _start(children, _serve, listener)
        while True:
            began = time.monotonic()
            watched = [web, _start(children, _work, listener)] if with_worker else [web]
            while all(child.is_alive() for child in watched):
                # A child's own children hold its sentinel open, so its end may not show there.
                multiprocessing.connection.wait([child.sentinel for child in watched], 0.5)
            if not web.is_alive():
                logger.error("the web server ended with status %s", web.exitcode)
                return 1
            logger.warning(
                "the worker ended with status %s; restarting it", children.pop().exitcode
            )
            time.sleep(max(0, began + 2 - time.monotonic()))
    except KeyboardInterrupt:
        return 0
    finally:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        for child in children:
            child.terminate()
        for child in children:
            child.join(_SECONDS_TO_FINISH + 2)
            child.kill()


def _start(
    children: list[BaseProcess], target: Callable[[socket.socket], None], listener: socket.socket
) -> BaseProcess:
    child = multiprocessing.get_context("fork").Process(target=target, args=[listener])
    child.start()
    children.append(child)
    return child


def _terminate_self() -> None:
    os.kill(os.getpid(), signal.SIGTERM)


def _work(listener: socket.socket) -> None:
    from xmlsearch.jobs.worker import work

    listener.close()
    follow_parent(_terminate_self)
    work()


def _serve(listener: socket.socket) -> None:
    keep_a_small_heap()
    follow_parent(_terminate_self)
    _Gunicorn(listener.detach()).run()


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._descriptor}",
            # With threads, a long upload or export does not count as a hung process.
            "worker_class": "gthread",
            "workers": settings.WEB_PROCESSES,
            "threads": _THREADS,
            "preload_app": True,
            "timeout": 120,
            "keepalive": 75,
            "graceful_timeout": _SECONDS_TO_FINISH,
            "limit_request_line": 0,  # The longest query, in any script, is refused by name.
            "loglevel": "warning",
            "accesslog": "-" if settings.ACCESS_LOG else None,
            "control_socket_disable": True,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        application = in_turns(under_prefix(WSGIHandler()))
        _load_what_first_requests_need()
        gc.freeze()
        # Oftener than a command does: what is known of a replaced snapshot has cycles.
        gc.set_threshold(10_000, 3, 3)
        return application


def _load_what_first_requests_need() -> None:
    """Once, for all the processes."""
    import pymetis  # noqa: F401

    get_resolver().url_patterns  # noqa: B018  (imports the views)
    pages = engines["jinja2"].env  # type: ignore[attr-defined]
    for name in pages.list_templates():
        pages.get_template(name)
