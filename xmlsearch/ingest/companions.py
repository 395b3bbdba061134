"""Finding the DTD or entity file that a document asks for, among the files given and no others."""

import hashlib
import pickle
import posixpath
from collections import defaultdict
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from xmlsearch import limits
from xmlsearch.ingest.listing import Listing, clean_name
from xmlsearch.ingest.sources import Source
from xmlsearch.limits import Refusal


class Found(NamedTuple):
    name: str
    sha256: str
    content: bytes


def offer_companions(listing: Listing, path: Path) -> None:
    """Leave the list where a building process can load it, if a document of its needs one."""
    by_file_name: dict[str, list[Source]] = defaultdict(list)
    for name, source in (listing.beside | listing.sources).items():
        if name not in listing.linked:
            by_file_name[posixpath.basename(name).casefold()].append(source)
    path.write_bytes(pickle.dumps(dict(by_file_name)))


def find_companion(offered: Path, document: str, reference: str) -> Found | None:
    """The file that the reference names, else the nearest of that file name.

    References are often web addresses, or paths on the machine where the XML was written.
    """
    wanted = clean_name(unquote(reference))
    namesakes = _load(offered).get(posixpath.basename(wanted).casefold(), [])
    if not namesakes:
        return None
    folder = posixpath.dirname(document)
    exact = posixpath.normpath(posixpath.join(folder, wanted))

    def closeness(source: Source) -> tuple[bool, int, int, int]:
        steps = source.name.split("/")
        same_end = _shared_steps(steps[::-1], wanted.split("/")[::-1])
        same_start = _shared_steps(steps[:-1], folder.split("/"))
        return source.name == exact, same_end, same_start, -len(steps)

    others = [source for source in namesakes if source.name != document]
    return read_companion(offered, max(others, key=closeness)) if others else None


def _shared_steps(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, (a == b for a, b in zip(one, other, strict=False))))


@lru_cache(maxsize=1)
def _load(offered: Path) -> dict[str, list[Source]]:
    by_file_name: dict[str, list[Source]] = pickle.loads(offered.read_bytes())
    return by_file_name


@lru_cache(maxsize=4)
def read_companion(offered: Path, source: Source) -> Found:
    """`offered` is part of the cache's key: by the next ingest the file may have changed."""
    try:
        with source.open() as stream:
            content = stream.read(limits.COMPANION_BYTES + 1)
    except Refusal as refusal:
        raise Refusal(f"it needs {source.name}, but {refusal}") from refusal
    if len(content) > limits.COMPANION_BYTES:
        raise Refusal(
            f"it includes {source.name}, which is larger than the limit of "
            f"{limits.COMPANION_BYTES // limits.MB} MB for an included file"
        )
    return Found(source.name, hashlib.sha256(content).hexdigest(), content)
