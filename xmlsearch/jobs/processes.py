"""How the processes that do the work behave: their lifetime, and their memory."""

import ctypes
import multiprocessing
import os
import platform
import signal
import threading
from collections.abc import Callable

from xmlsearch.limits import MB

_M_MXFAST, _M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = 1, -1, -3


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


def reuse_freed_memory() -> None:
    """For building blocks, which makes and frees much the same trees and arrays over and over."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, 256 * MB)
        mallopt(_M_MMAP_THRESHOLD, 32 * MB)
        # Otherwise the nodes of a freed tree wait in lists, and are all visited again to be joined.
        mallopt(_M_MXFAST, 0)
