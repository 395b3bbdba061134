"""Gunicorn's threaded worker, with less passing of a busy connection between threads."""

import select
from typing import Any

from gunicorn.workers.gthread import ThreadWorker

_STAY_MILLISECONDS = 10


class StayingWorker(ThreadWorker):  # type: ignore[misc]
    """A thread waits a moment for its client's next request, unless others need the thread.

    Handing a connection to the main thread and back costs as much as a small search.
    """

    def handle(self, conn: Any) -> Any:
        while (is_kept := super().handle(conn)) is True and self._may_stay():
            poller = select.poll()
            poller.register(conn.sock, select.POLLIN)
            if not poller.poll(_STAY_MILLISECONDS):
                break
        return is_kept

    def _may_stay(self) -> bool:
        return bool(self.alive and self.nr_conns - len(self.keepalived_conns) <= self.cfg.threads)
