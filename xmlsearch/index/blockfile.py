"""A block's file: named arrays, mapped into memory as they are.

Layout: the header below, the arrays, each aligned to 8 bytes, then a JSON directory of
`name: [type, offset, length]`. The checksum covers everything after the header. Nothing is pickled.
"""

import json
import mmap
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import zstandard
from numpy.typing import DTypeLike

from xmlsearch.arrays import Ints

FORMAT_VERSION = 2

_MAGIC = b"xmlsrch\n"
_HEADER = struct.Struct("<8sIIQQ")  # magic, version, CRC-32, directory bytes, file bytes


class DamagedBlock(Exception):
    """The file is missing, altered or of another format. Reindexing replaces it."""


def from_bytes(data: bytes | bytearray) -> Ints:
    return np.frombuffer(data, np.uint8)


def from_json(value: object) -> Ints:
    return from_bytes(zstandard.compress(json.dumps(value).encode(), 1))


class BlockWriter:
    """Writes each array as it is given, so that none need be kept."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._directory: dict[str, tuple[str, int, int]] = {}
        self._checksum = 0
        file.write(bytes(_HEADER.size))

    def __setitem__(self, name: str, array: Ints) -> None:
        self.write_parts(name, array.dtype, [np.ascontiguousarray(array).data])

    def write_parts(self, name: str, dtype: DTypeLike, parts: Iterable[bytes | memoryview]) -> None:
        """One array, from its bytes in order."""
        start, item = self._file.tell(), np.dtype(dtype)
        for part in parts:
            self._write(part)
        size = self._file.tell() - start
        self._directory[name] = item.str, start, size // item.itemsize
        self._write(bytes(-size % 8))

    def finish(self) -> None:
        listing = json.dumps(self._directory).encode()
        self._write(listing)
        size = self._file.tell()
        self._file.seek(0)
        self._file.write(_HEADER.pack(_MAGIC, FORMAT_VERSION, self._checksum, len(listing), size))

    def _write(self, data: bytes | memoryview) -> None:
        self._checksum = zlib.crc32(data, self._checksum)
        self._file.write(data)


@contextmanager
def writing(path: Path) -> Iterator[BlockWriter]:
    with path.open("wb") as file:
        writer = BlockWriter(file)
        yield writer
        writer.finish()


class BlockFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with path.open("rb") as file:
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            magic, version, self._checksum, listed, size = _HEADER.unpack_from(self._map)
            if (magic, version, size) != (_MAGIC, FORMAT_VERSION, len(self._map)):
                raise ValueError(f"it is cut short or not of index format {FORMAT_VERSION}")
            self._directory = json.loads(self._map[size - listed :])
        except (FileNotFoundError, ValueError, struct.error) as error:
            raise DamagedBlock(f"{path.name} cannot be read: {error}") from error

    def __getitem__(self, name: str) -> Ints:
        dtype, offset, length = self._entry(name)
        return np.frombuffer(self._map, dtype, length, offset)

    def bytes_of(self, name: str) -> tuple[mmap.mmap, int]:
        """The whole file, and where this array starts in it. Slicing it gives `bytes` directly."""
        return self._map, self._entry(name)[1]

    def json(self, name: str) -> Any:
        return json.loads(zstandard.decompress(self[name].data))

    def verify(self) -> None:
        if zlib.crc32(memoryview(self._map)[_HEADER.size :]) != self._checksum:
            raise DamagedBlock(f"{self.path.name} does not match its checksum")

    def _entry(self, name: str) -> Any:
        if name not in self._directory:
            raise DamagedBlock(f"{self.path.name} cannot be read: it lacks “{name}”")
        return self._directory[name]
