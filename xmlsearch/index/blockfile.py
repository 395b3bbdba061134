"""A block's file: named arrays, mapped into memory as they are.

Layout: the header below, a JSON directory of `name: [type, offset, length]`, then the arrays,
each aligned to 8 bytes. The checksum covers everything after the header. Nothing is pickled.
"""

import json
import mmap
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import zstandard

from xmlsearch.arrays import Ints

FORMAT_VERSION = 1

_MAGIC = b"xmlsrch\n"
_HEADER = struct.Struct("<8sIIQQ")  # magic, version, CRC-32, directory bytes, file bytes


class DamagedBlock(Exception):
    """The file is missing, altered or of another format. Reindexing replaces it."""


def from_bytes(data: bytes) -> Ints:
    return np.frombuffer(data, np.uint8)


def from_json(value: object) -> Ints:
    return from_bytes(zstandard.compress(json.dumps(value).encode(), 1))


def write_arrays(path: Path, arrays: Mapping[str, Ints]) -> None:
    directory, sections, size = {}, [], 0
    for name, array in arrays.items():
        directory[name] = [array.dtype.str, size, len(array)]
        padding = bytes(-array.nbytes % 8)
        sections += [np.ascontiguousarray(array).data, memoryview(padding)]
        size += array.nbytes + len(padding)
    listing = json.dumps(directory).encode()
    listing += b" " * (-len(listing) % 8)
    checksum = zlib.crc32(listing)
    for section in sections:
        checksum = zlib.crc32(section, checksum)
    size += _HEADER.size + len(listing)
    with path.open("wb") as file:
        file.write(_HEADER.pack(_MAGIC, FORMAT_VERSION, checksum, len(listing), size) + listing)
        file.writelines(sections)


class BlockFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with path.open("rb") as file:
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            magic, version, self._checksum, listed, size = _HEADER.unpack_from(self._map)
            if (magic, version, size) != (_MAGIC, FORMAT_VERSION, len(self._map)):
                raise ValueError(f"it is cut short or not of index format {FORMAT_VERSION}")
            self._start = _HEADER.size + listed
            self._directory = json.loads(self._map[_HEADER.size : self._start])
        except (FileNotFoundError, ValueError, struct.error) as error:
            raise DamagedBlock(f"{path.name} cannot be read: {error}") from error

    def __getitem__(self, name: str) -> Ints:
        dtype, offset, length = self._directory[name]
        return np.frombuffer(self._map, dtype, length, self._start + offset)

    def bytes_of(self, name: str) -> tuple[mmap.mmap, int]:
        """The whole file, and where this array starts in it. Slicing it gives `bytes` directly."""
        return self._map, self._start + self._directory[name][1]

    def json(self, name: str) -> Any:
        return json.loads(zstandard.decompress(self[name].data))

    def verify(self) -> None:
        if zlib.crc32(memoryview(self._map)[_HEADER.size :]) != self._checksum:
            raise DamagedBlock(f"{self.path.name} does not match its checksum")
