"""How the processes that do the work behave: their lifetime, and their memory."""

import ctypes
import multiprocessing
import os
import platform
import signal
import threading
from collections.abc import Callable

from xmlsearch.limits import MB

_M_MXFAST, _M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = 1, -1, -3, -8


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
    # With the last, the nodes of a freed tree do not wait in lists, to be visited again and joined.
    _tune_heap({_M_TRIM_THRESHOLD: 256 * MB, _M_MMAP_THRESHOLD: 32 * MB, _M_MXFAST: 0})


def keep_a_small_heap() -> None:
    """For serving: one for all threads, and outside it any array larger than a search needs."""
    _tune_heap({_M_ARENA_MAX: 1, _M_TRIM_THRESHOLD: 32 * MB, _M_MMAP_THRESHOLD: 8 * MB})


def _tune_heap(settings: dict[int, int]) -> None:
    if platform.libc_ver()[0] == "glibc":
        for setting, value in settings.items():
            ctypes.CDLL(None).mallopt(setting, value)
