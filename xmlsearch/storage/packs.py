"""Originals on disk: one zstd frame each, many to a pack file, so that one sync covers them."""

import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

import zstandard

from xmlsearch.documents.chunking import Readable
from xmlsearch.limits import MB
from xmlsearch.storage.drafts import Draft
from xmlsearch.storage.folder import ORIGINALS, locate

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

    from xmlsearch.models import Original


class DamagedOriginal(Exception):
    """A stored file does not come back as it went in."""


class Stored(NamedTuple):
    """Where an original is, and what it must be. The fields are those of the models."""

    size: int
    sha256: str
    pack: str
    offset: int
    length: int

    @classmethod
    def of(cls, original: Original) -> Stored:
        return cls(*(getattr(original, field) for field in cls._fields))


class Slice(io.RawIOBase):
    """A range of a file, as a file of its own."""

    def __init__(self, path: Path, offset: int, length: int) -> None:
        self._file = path.open("rb", buffering=0)
        self._offset, self._length, self._position = offset, length, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        position = offset + (0, self._position, self._length)[whence]
        if position < 0:
            raise OSError("cannot seek before the start")
        self._position = position
        return position

    def readinto(self, buffer: WriteableBuffer, /) -> int:
        self._file.seek(self._offset + self._position)
        count = self._file.readinto(memoryview(buffer)[: max(0, self._length - self._position)])
        self._position += count
        return count

    def close(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()
        super().close()


def open_slice(path: Path, offset: int, length: int) -> IO[bytes]:
    return io.BufferedReader(Slice(path, offset, length))


class OriginalReader:
    """Reads an original back, and raises DamagedOriginal rather than end on wrong bytes."""

    def __init__(self, stored: Stored) -> None:
        self._stored = stored
        self._digest = hashlib.sha256()
        self._left = stored.size
        try:
            frame = open_slice(locate(stored.pack), stored.offset, stored.length)
        except FileNotFoundError:
            raise DamagedOriginal(f"its stored copy is missing from {stored.pack}") from None
        self._stream = zstandard.ZstdDecompressor().stream_reader(frame, closefd=True)

    def read(self, size: int, /) -> bytes:
        try:
            chunk = self._stream.read(min(size, self._left))
        except zstandard.ZstdError:
            chunk = b""
        self._digest.update(chunk)
        self._left -= len(chunk)
        ended = not self._left or (size != 0 and not chunk)
        if ended and self._digest.hexdigest() != self._stored.sha256:
            raise DamagedOriginal(f"its stored copy in {self._stored.pack} is damaged")
        return chunk

    def close(self) -> None:
        self._stream.close()  # type: ignore[no-untyped-call]


def chunks_of(stream: Readable) -> Iterator[bytes]:
    return iter(lambda: stream.read(MB), b"")


def stream_original(stored: Stored) -> Iterator[bytes]:
    with closing(OriginalReader(stored)) as reader:
        yield from chunks_of(reader)


class PackWriter:
    """Appends originals to a new pack, which is left on disk only if it holds any."""

    def __init__(self, draft: Draft) -> None:
        self.file = draft.new_file(ORIGINALS, ".pack")
        self._output = locate(self.file).open("xb")
        self._compressor = zstandard.ZstdCompressor(level=2)
        self._kept = 0

    def __enter__(self) -> PackWriter:
        return self

    def __exit__(self, *_: object) -> None:
        with self._output:
            self._output.truncate(self._kept)
        if not self._kept:
            locate(self.file).unlink()

    def begin(self, stream: Readable) -> Recorder:
        """Start an original. Unless it is kept, the next one takes its place."""
        if self._output.tell() != self._kept:
            self._output.seek(self._kept)
        return Recorder(stream, self._output, self._compressor)

    def keep(self, recorder: Recorder) -> Stored:
        return self._keep(*recorder.finish())

    def copy(self, stored: Stored) -> Stored:
        """Take over a frame of another pack, as it is."""
        with open_slice(locate(stored.pack), stored.offset, stored.length) as frame:
            self._output.writelines(chunks_of(frame))
        return self._keep(stored.size, stored.sha256)

    def _keep(self, size: int, sha256: str) -> Stored:
        offset, self._kept = self._kept, self._output.tell()
        return Stored(size, sha256, self.file, offset, self._kept - offset)


class Recorder:
    """Passes a stream on to its reader and stores it on the way, so that it is read only once."""

    def __init__(
        self, stream: Readable, output: IO[bytes], compressor: zstandard.ZstdCompressor
    ) -> None:
        self._stream, self._output = stream, output
        self._frame = compressor.compressobj()
        self._digest = hashlib.sha256()
        self._size = 0

    def read(self, size: int, /) -> bytes:
        chunk = self._stream.read(size)
        self._size += len(chunk)
        self._digest.update(chunk)
        self._output.write(self._frame.compress(chunk))
        return chunk

    def finish(self) -> tuple[int, str]:
        """Store whatever was left unread. Returns the size and SHA-256 of the whole."""
        for _ in chunks_of(self):
            pass
        self._output.write(self._frame.flush())
        return self._size, self._digest.hexdigest()
