"""The members of zip and tar archives, within the limits on what an archive may unpack to."""

import os
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from xmlsearch.documents.chunking import Readable
from xmlsearch.ingest.sources import (
    Allowance,
    GuardedStream,
    Place,
    Source,
    refusing_read_errors,
    unreadable,
)
from xmlsearch.limits import MB, Refusal
from xmlsearch.storage.packs import chunks_of

_TAR_ENDINGS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar.zst")
ARCHIVE_ENDINGS = (".zip", *_TAR_ENDINGS)

_UTF8_NAME = 0x800
_USUAL_GZIP_RATIO = 6


class Unpacker:
    """Serves one archive and those inside it. Raises Refusal if any is damaged or too large."""

    def __init__(self, scratch: Path, packed_size: int) -> None:
        self._spool = scratch / "unpacked"
        self._allowance = Allowance(packed_size)

    def members(self, archive: Source) -> Iterator[Source | str]:
        """Each file, or only its name if it is a link or special file."""
        place = self.unpacked(archive).place if archive.member else archive.place
        is_tar = archive.name.lower().endswith(_TAR_ENDINGS)
        return self._tar_members(place) if is_tar else self._zip_members(place)

    def unpacked(self, source: Source) -> Source:
        with source.open() as stream:
            return self._spooled(source.name, stream)

    def _zip_members(self, place: Place) -> Iterator[Source]:
        try:
            with refusing_read_errors(), place.open() as file:
                members = zipfile.ZipFile(file).infolist()
        except ValueError as error:
            raise unreadable(error) from error
        # zipfile never gives more of a member than this directory declares.
        self._allowance.spend(sum(member.file_size for member in members), len(members))
        for member in members:
            if not member.filename.endswith(("/", "\\")):
                yield Source(_zip_name(member), member.file_size, place, member)

    def _tar_members(self, place: Place) -> Iterator[Source | str]:
        """A compressed tar can only be read in order, so its members go to a scratch file."""
        for name, stream in self._tar_streams(place):
            yield self._spooled(name, GuardedStream(stream)) if stream else name

    def _tar_streams(self, place: Place) -> Iterator[tuple[str, IO[bytes] | None]]:
        with (
            refusing_read_errors(),
            place.open() as file,
            tarfile.open(fileobj=file, tarinfo=_StrictHeader) as archive,
        ):
            for member in archive:
                self._allowance.spend(tarfile.BLOCKSIZE, members=1)
                self._allowance.check(member.size)
                if not member.isdir():
                    yield member.name, archive.extractfile(member) if member.isfile() else None
            # The checksum of a compressed tar comes after its last member.
            for chunk in chunks_of(archive.fileobj):
                self._allowance.spend(len(chunk))

    def _spooled(self, name: str, stream: Readable) -> Source:
        with self._spool.open("ab") as spool:
            start = spool.tell()
            for chunk in chunks_of(stream):
                self._allowance.spend(len(chunk))
                spool.write(chunk)
            size = spool.tell() - start
        return Source(name, size, Place(str(self._spool), start, size))


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a damaged header for the end, and reads a long name of any size."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> _StrictHeader:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(error) from error

    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        if not self.isfile() and self.size > MB:
            raise Refusal("a header in it is longer than the limit of 1 MB")
        return super()._proc_member(archive)  # type: ignore[misc]


def gunzipped_size(packed: Source) -> int:
    """From gzip's trailer, which holds it modulo 4 GB. Refuses a bomb without unpacking it."""
    with refusing_read_errors(), packed.place.open() as file:
        is_gzip = file.read(2) == b"\x1f\x8b"
        file.seek(-min(4, packed.size), os.SEEK_END)
        size = int.from_bytes(file.read(4), "little")
    # Past deflate's best ratio, these bytes are no trailer: reading will say what is wrong.
    if not is_gzip or not packed.size <= size <= 1032 * packed.size:
        return packed.size * _USUAL_GZIP_RATIO
    Allowance(packed.size).check(size)
    return size


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS and many Unix tools write UTF-8 names without saying so."""
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename
