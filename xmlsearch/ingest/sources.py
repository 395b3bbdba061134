"""A file to be ingested, wherever it lies, in a form that another process can open."""

import gzip
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, NamedTuple, cast

from xmlsearch import limits
from xmlsearch.documents.chunking import Readable
from xmlsearch.limits import MB, Refusal
from xmlsearch.storage.packs import open_slice

# What the standard library raises for a damaged, encrypted or oddly compressed archive.
READ_ERRORS: tuple[type[Exception], ...] = (
    *(OSError, EOFError, RuntimeError),
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
)
with suppress(ImportError):  # A Python built without Zstandard refuses such archives by itself.
    from compression.zstd import ZstdError

    READ_ERRORS += (ZstdError,)


class Place(NamedTuple):
    """A file on disk, or a range of one."""

    path: str
    offset: int = 0
    length: int | None = None

    def open(self) -> IO[bytes]:
        if self.length is None:
            return Path(self.path).open("rb")
        return open_slice(Path(self.path), self.offset, self.length)


class Source(NamedTuple):
    name: str  # in the collection
    size: int  # once unpacked; an estimate for a gzipped file
    place: Place
    member: zipfile.ZipInfo | None = None  # when the place is a zip archive
    gzip_size: int | None = None  # when the bytes are gzipped

    @contextmanager
    def open(self) -> Iterator[Readable]:
        """Any fault in reading is a Refusal. Faults of the caller's own pass through."""
        with ExitStack() as stack:
            with refusing_read_errors():
                if self.member:
                    stream = stack.enter_context(_zip(self.place, os.getpid()).open(self.member))
                else:
                    stream = stack.enter_context(self.place.open())
                if self.gzip_size is not None:
                    stream = cast(IO[bytes], stack.enter_context(gzip.open(stream)))
            allowance = None if self.gzip_size is None else Allowance(self.gzip_size)
            yield GuardedStream(stream, allowance)


class Allowance:
    """What one archive, with all the archives in it, may unpack to."""

    def __init__(self, packed_size: int) -> None:
        self._most = max(limits.ARCHIVE_ALLOWANCE, limits.ARCHIVE_EXPANSION * packed_size)
        self._bytes = self._members = 0

    def spend(self, size: int, members: int = 0) -> None:
        self._bytes += size
        self._members += members
        self.check(0)

    def check(self, coming: int) -> None:
        if self._bytes + coming > self._most:
            raise Refusal(
                f"it unpacks to more than the limit of {limits.ARCHIVE_EXPANSION} times its size "
                f"(or {limits.ARCHIVE_ALLOWANCE // MB} MB); unpack it yourself if you trust it"
            )
        if self._members > limits.ARCHIVE_MEMBERS:
            raise Refusal(
                f"it holds more than the limit of {limits.ARCHIVE_MEMBERS:,} files; divide it"
            )


class GuardedStream:
    def __init__(self, stream: IO[bytes], allowance: Allowance | None = None) -> None:
        self._stream, self._allowance = stream, allowance

    def read(self, size: int, /) -> bytes:
        try:
            chunk = self._stream.read(size)
        except READ_ERRORS as error:
            raise unreadable(error) from error
        if self._allowance:
            self._allowance.spend(len(chunk))
        return chunk


def unreadable(error: BaseException) -> Refusal:
    if isinstance(error, OSError) and error.strerror:
        return Refusal(f"it cannot be read: {error.strerror.lower()}")
    if "encrypted" in str(error):
        return Refusal("it is protected by a password; unpack it first")
    return Refusal(f"it cannot be unpacked, and may be damaged or cut short: {error}")


@contextmanager
def refusing_read_errors() -> Iterator[None]:
    try:
        yield
    except READ_ERRORS as error:
        raise unreadable(error) from error


class _MemberOpener(zipfile.ZipFile):
    """Opens members by their ZipInfo, without reading a directory of up to a million again."""

    def _RealGetContents(self) -> None:
        pass


@lru_cache(maxsize=1)
def _zip(place: Place, process: int) -> zipfile.ZipFile:
    """One a process, because forked processes would share a position in the file."""
    return _MemberOpener(place.open())
