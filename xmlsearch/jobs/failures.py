"""Words for the failures that are not the program's fault."""

import errno
import shutil
from concurrent.futures import BrokenExecutor

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import InterfaceError, OperationalError

from xmlsearch.limits import MB, Refusal


def explain(error: BaseException) -> str:
    """What happened and what to do, or nothing if this looks like a bug."""
    if is_disk_full(error):
        return (
            f"The disk that holds {settings.DATA_FOLDER} is full. "
            "Nothing stored was lost: free some space and try again."
        )
    if isinstance(error, BrokenExecutor | MemoryError):
        return (
            "A process died or ran out of memory, and nothing was changed. "
            "If memory is short, lower XMLSEARCH_BUILD_PROCESSES."
        )
    if isinstance(error, InterfaceError | OperationalError):
        return f"The database cannot be used: {error}"
    if isinstance(error, Refusal | ImproperlyConfigured | OSError):
        return str(error)
    return ""


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    if isinstance(error, OperationalError) and "disk I/O error" in str(error):
        # What SQLite says when there is no room for its log's index.
        return shutil.disk_usage(settings.DATA_FOLDER).free < MB
    return isinstance(error, OperationalError) and "disk is full" in str(error)
