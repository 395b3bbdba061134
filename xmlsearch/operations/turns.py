"""Letting a process's threads take turns at reading requests.

Searches that run at once in one process only fight over the interpreter lock, repeat each other's
first-time work, and add up their memory. The threads are there for slow transfers.
"""

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

# A request that takes longer goes on beside the next, so that it holds up nobody for long.
TURN_SECONDS = 0.2


class Turns:
    """First come, first served."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._line: deque[object] = deque()  # The first has the turn.
        self._since = 0.0

    @contextmanager
    def taken(self) -> Iterator[None]:
        ticket = object()
        with self._changed:
            if not self._line:
                self._since = time.monotonic()
            self._line.append(ticket)
            while ticket in self._line and self._line[0] is not ticket:
                if (left := self._since + TURN_SECONDS - time.monotonic()) > 0:
                    self._changed.wait(left)
                else:
                    self._pass_on()
        try:
            yield
        finally:
            with self._changed:
                if self._line and self._line[0] is ticket:
                    self._pass_on()

    def _pass_on(self) -> None:
        self._line.popleft()
        self._since = time.monotonic()
        self._changed.notify_all()


def in_turns(application: WSGIApplication) -> WSGIApplication:
    """A streamed response is sent after its turn has ended."""
    turns = Turns()

    def waiting(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] != "GET":
            return application(environ, start_response)
        with turns.taken():
            return application(environ, start_response)

    return waiting
