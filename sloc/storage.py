"""Keeps a dataclass of arrays in one file, and maps it back into memory. Nothing is pickled.

Layout: the header below; a line of JSON with the plain fields and each array's type and place;
then the arrays, each aligned to 8 bytes. The checksum covers everything after the header.
"""

import json
import mmap
import struct
import zlib
from collections.abc import Container
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
import zstandard

from sloc.arrays import Ints

# Raise it when the layout, or anything about how a neighborhood is worked out, changes.
VERSION = 4

_LEVEL = 9
_HEADER = struct.Struct("<IIQ")  # version, CRC-32, bytes that follow

_FAULTS = FileNotFoundError, KeyError, TypeError, ValueError, struct.error, zstandard.ZstdError


class Unreadable(Exception):
    """The file is missing, altered or of another version. Building again replaces it."""


class Outdated(Unreadable):
    """The file is whole, but an earlier release wrote it."""


def save(path: Path, value: object, *, only_mapped: Container[str] | None = None) -> None:
    """With `only_mapped`, the arrays in fields of other names are compressed."""
    body = bytearray()

    def describe(name: str, part: Any) -> Any:
        if is_dataclass(part):
            return {
                each.name: describe(each.name, getattr(part, each.name)) for each in fields(part)
            }
        if not isinstance(part, np.ndarray):
            return part
        if only_mapped is None or name in only_mapped:
            form, data = "mapped", part.tobytes()
        else:
            forms = {"packed": _pack(part)}
            if part.itemsize > 1:  # Numbers that mostly ascend differ by little.
                forms["steps"] = _pack(np.diff(part, prepend=part.dtype.type(0)))
            form, data = min(forms.items(), key=lambda each: len(each[1]))
        start = len(body)
        body.extend(data + bytes(-len(data) % 8))
        return {"dtype": part.dtype.str, "range": [start, start + len(data)], "form": form}

    listing = json.dumps(describe("", value)).encode()
    listing += b" " * (~len(listing) % 8) + b"\n"
    header = _HEADER.pack(VERSION, zlib.crc32(body, zlib.crc32(listing)), len(listing) + len(body))
    with path.open("wb") as file:
        file.writelines([header, listing, body])


def _pack(numbers: Ints) -> bytes:
    """Each byte of the numbers is compressed beside its like: high bytes vary little."""
    packer = zstandard.ZstdCompressor(_LEVEL).compressobj(numbers.nbytes)
    planes = np.frombuffer(numbers.tobytes(), np.uint8).reshape(-1, numbers.itemsize).T
    blocks = [
        packer.compress(plane.tobytes()) + packer.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK)
        for plane in planes
    ]
    return b"".join(blocks) + packer.flush()


def load[Stored](path: Path, kind: type[Stored], *, checked: bool = False) -> Stored:
    """Reads the fields that `kind` has, which may be fewer than were saved."""

    def restore(described: Any, part: Any) -> Any:
        if isinstance(part, type) and is_dataclass(part):
            return part(*(restore(described[each.name], each.type) for each in fields(part)))
        if not (isinstance(described, dict) and "dtype" in described):
            return described
        data, dtype = body[slice(*described["range"])], np.dtype(described["dtype"])
        if described["form"] == "mapped":
            return np.frombuffer(data, dtype)
        planes = np.frombuffer(zstandard.decompress(data), np.uint8).reshape(dtype.itemsize, -1)
        numbers = np.frombuffer(planes.T.tobytes(), dtype)
        return numbers.cumsum(dtype=dtype) if described["form"] == "steps" else numbers

    try:
        with path.open("rb") as file:
            version, checksum, size = _HEADER.unpack(file.read(_HEADER.size))
            whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            if version > VERSION or _HEADER.size + size != len(whole):
                raise ValueError("it is cut short or of a later version")
            if checked and zlib.crc32(whole[_HEADER.size :]) != checksum:
                raise ValueError("it does not match its checksum")
            if version < VERSION:
                raise Outdated(f"{path.name} is of an earlier version")
            described, body = json.loads(file.readline()), whole[file.tell() :]
        restored: Stored = restore(described, kind)
    except _FAULTS as error:
        raise Unreadable(f"{path.name} cannot be read: {error}") from error
    return restored


def verify(path: Path) -> None:
    """Raises Unreadable if the file is damaged. One of an earlier version is not."""
    with suppress(Outdated):
        load(path, dict, checked=True)
