"""Reading one incoming file: is it XML, is it new, and what does it need?"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from xmlsearch.documents import Piece, ReadOptions, read_pieces
from xmlsearch.ingest.companions import find_companion
from xmlsearch.ingest.sniffing import HEAD_BYTES, Content, sniff
from xmlsearch.ingest.sources import Source
from xmlsearch.limits import Refusal
from xmlsearch.storage.packs import PackWriter, Stored, chunks_of

# By the reference as the XML wrote it: the companion's name and SHA-256, or None if absent.
type Companions = dict[str, list[str] | None]


class Known(NamedTuple):
    """The version of a file that the collection has."""

    size: int
    sha256: str
    companions: Companions


class Fate(NamedTuple):
    """New if it was stored, skipped if there is a cause, and otherwise unchanged."""

    companions: Companions
    stored: Stored | None = None
    skipped: str = ""


class Arrival(NamedTuple):
    source: Source
    known: Known | None
    offered: Path  # the list of companions

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def size(self) -> int:
        return self.source.size

    def read(self, options: ReadOptions, pack: PackWriter, take: Callable[[Piece], None]) -> Fate:
        if self.known and self._is_unchanged(self.known):
            return Fate(self.known.companions)
        # What was XML once still is, so a new version that is not must be refused, not skipped.
        content = Content.XML if self.known else self._content()
        if content is Content.OTHER:
            return Fate({}, skipped="not XML")
        if content is Content.DEFINITIONS:
            return Fate({}, skipped="a DTD or entity file")
        used: Companions = {}

        def companion(reference: str) -> bytes | None:
            found = find_companion(self.offered, self.name, reference)
            used[reference] = [found.name, found.sha256] if found else None
            return found.content if found else None

        pieces = 0
        with self.source.open() as stream:
            recorder = pack.begin(stream)
            try:
                for piece in read_pieces(recorder, self.name, options, companion):
                    pieces += 1
                    take(piece)
            except Refusal as refusal:
                if content is Content.MARKUP and not pieces:
                    return Fate({}, skipped=f"not XML ({refusal})")
                raise
            return Fate(used, pack.keep(recorder))

    def _content(self) -> Content:
        content = sniff(self.name, b"")
        if content is not Content.OTHER:
            return content
        with self.source.open() as stream:
            return sniff(self.name, stream.read(HEAD_BYTES))

    def _is_unchanged(self, known: Known) -> bool:
        if self.source.gzip_size is None and self.size != known.size:
            return False
        for reference, before in known.companions.items():
            # Without its DTD this time, a file keeps the one it was stored with.
            found = find_companion(self.offered, self.name, reference)
            if found and (before is None or found.sha256 != before[1]):
                return False
        digest = hashlib.sha256()
        with self.source.open() as stream:
            for chunk in chunks_of(stream):
                digest.update(chunk)
        return digest.hexdigest() == known.sha256
