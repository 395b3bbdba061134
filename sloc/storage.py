"""Keeps a dataclass of arrays in one file, and maps it back into memory. Nothing is pickled.

Layout: a line of JSON with the plain fields and each array's type, offset and length, then the
arrays. The line and every array are padded to a multiple of 8 bytes.
"""

import json
import mmap
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

# Raise it when the layout, or anything about how a neighborhood is worked out, changes.
VERSION = 1

Stored = TypeVar("Stored")


class Unreadable(Exception):
    """The file is missing, cut short or of another version. Building again replaces it."""


def save(path: Path, value: object) -> None:
    body = bytearray()

    def describe(part: Any) -> Any:
        if is_dataclass(part):
            return {field.name: describe(getattr(part, field.name)) for field in fields(part)}
        if not isinstance(part, np.ndarray):
            return part
        start = len(body)
        body.extend(part.tobytes() + bytes(-part.nbytes % 8))
        return {"dtype": part.dtype.str, "offset": start, "count": len(part)}

    heading = json.dumps([VERSION, describe(value), len(body)]).encode()
    with path.open("wb") as file:
        file.writelines([heading, b" " * (~len(heading) % 8), b"\n", body])


def load(path: Path, kind: type[Stored]) -> Stored:
    def restore(described: Any, part: Any) -> Any:
        if isinstance(part, type) and is_dataclass(part):
            return part(*(restore(described[field.name], field.type) for field in fields(part)))
        is_array = isinstance(described, dict) and "dtype" in described
        return np.frombuffer(body, **described) if is_array else described

    try:
        with path.open("rb") as file:
            version, described, size = json.loads(file.readline())
            body = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))[file.tell() :]
        if (version, size) != (VERSION, len(body)):
            raise ValueError("it is cut short or of another version")
        restored: Stored = restore(described, kind)
    except (FileNotFoundError, KeyError, TypeError, ValueError) as error:
        raise Unreadable(f"{path.name} cannot be read: {error}") from error
    return restored
