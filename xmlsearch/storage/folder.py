"""The layout of the data folder, its locks, and writes that survive a power cut."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

ORIGINALS = "originals"
UPLOADS = "uploads"
BLOCKS = "index/blocks"
NEIGHBORHOODS = "index/neighborhoods"
WORK = "work"
LOCKS = "locks"

# Where drafts put the files that the database may come to refer to.
AREAS = (ORIGINALS, UPLOADS, BLOCKS, NEIGHBORHOODS)


def locate(file: str) -> Path:
    folder: Path = settings.DATA_FOLDER
    return folder / file


def sync(path: Path) -> None:
    """Wait until a file's bytes, or a folder's entries, are on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_durably(path: Path, text: str) -> None:
    """Write a small file that only its owner can read, whole or not at all."""
    partial = path.with_suffix(".partial")
    partial.touch(mode=0o600)
    partial.write_text(text)
    sync(partial)
    partial.replace(path)
    sync(path.parent)


def lock_file(name: str) -> Path:
    return locate(LOCKS) / name


@contextmanager
def locked(path: Path, *, wait: bool = True, shared: bool = False) -> Iterator[bool]:
    """Hold a lock that ends with its process, however that ends. Yields whether it was got."""
    with path.open("a+b") as file:
        mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        try:
            fcntl.flock(file, mode if wait else mode | fcntl.LOCK_NB)
        except BlockingIOError:
            got = False
        else:
            got = True
        yield got


def is_locked(path: Path) -> bool:
    with locked(path, wait=False, shared=True) as got:
        return not got


@contextmanager
def files_kept() -> Iterator[None]:
    """Keep the sweeper away, for work that may read files for longer than the grace period."""
    with locked(lock_file("files"), shared=True):
        yield


@contextmanager
def rewriting(collection_id: int) -> Iterator[None]:
    """Be the only one to rewrite this collection's files. Ingests and deletes carry on."""
    with locked(lock_file(f"rewrite-{collection_id}")), files_kept():
        yield
