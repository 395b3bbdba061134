"""Child processes that never outlive their parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable


def follow_parent(leave: Callable[[], None] = lambda: os._exit(1)) -> None:
    """Leave when the parent ends, however it ends, and let the parent answer Ctrl-C."""
    parent = multiprocessing.parent_process()
    assert parent

    def watch() -> None:
        parent.join()
        leave()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
