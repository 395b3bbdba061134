"""Finding and naming the files in what the user gave: files, folders and archives."""

import os
import posixpath
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings

from xmlsearch import limits
from xmlsearch.ingest.archives import ARCHIVE_ENDINGS, Unpacker, gunzipped_size
from xmlsearch.ingest.sniffing import DEFINITION_ENDINGS, HEAD_BYTES, Content, is_hidden, sniff
from xmlsearch.ingest.sources import (
    Place,
    Source,
    unreadable,
)
from xmlsearch.limits import Refusal

_HAS_TWIN = "its unpacked copy is beside it"


@dataclass
class Listing:
    sources: dict[str, Source] = field(default_factory=dict)
    beside: dict[str, Source] = field(default_factory=dict)  # DTDs next to a file given alone
    linked: set[str] = field(default_factory=set)  # links that lead out of their folder
    skipped: dict[str, str] = field(default_factory=dict)
    refused: dict[str, Refusal] = field(default_factory=dict)

    def include(self, other: Listing, folder: str = "") -> None:
        def moved(name: str) -> str:
            return posixpath.join(folder, name)

        for mine, theirs in ((self.sources, other.sources), (self.beside, other.beside)):
            if folder:
                theirs = {moved(name): s._replace(name=moved(name)) for name, s in theirs.items()}
            mine.update(theirs)
        self.linked.update(map(moved, other.linked))
        self.skipped |= {moved(name): cause for name, cause in other.skipped.items()}
        self.refused |= {moved(name): refusal for name, refusal in other.refused.items()}


def list_paths(paths: Sequence[Path], scratch: Path, into: str = "") -> Listing:
    """A file is named by its path within the folder or archive that was given."""
    paths = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))  # noqa: PTH100
    parent = os.path.commonpath([path.parent for path in paths])
    parts, visited = [], set()
    for path in paths:
        walker = _Walker(scratch)
        walker.add_path(path)
        is_plain = not (path.is_dir() or path.name.lower().endswith(ARCHIVE_ENDINGS))
        if is_plain and path.parent not in visited:
            visited.add(path.parent)
            walker.listing.beside = _definitions_in(path.parent)
        origin = (path.parent if is_plain else path).relative_to(parent)
        parts.append((clean_name(str(origin)), walker.listing))
    return _combine(parts, into)


def list_upload(files: Sequence[Source], scratch: Path, into: str = "") -> Listing:
    loose = _Walker(scratch)
    parts = [("", loose.listing)]
    for source in files:
        if "/" not in source.name and source.name.lower().endswith(ARCHIVE_ENDINGS):
            walker = _Walker(scratch)
            walker.add_archive(source, "")
            parts.append((clean_name(source.name), walker.listing))
        else:
            loose.add_named(source, "")
    return _combine(parts, into)


def clean_name(name: str) -> str:
    """Forward slashes, one spelling of each letter, and nothing that a database would refuse."""
    name = name.replace("\\", "/").replace("\0", "")
    if not name.isascii():
        name = name.encode(errors="surrogateescape").decode(errors="backslashreplace")
        name = unicodedata.normalize("NFC", name.replace("\\x", "%"))
    return "/".join(step for step in name.split("/") if step not in ("", "."))


def _leads_out(name: str) -> bool:
    return ".." in name.split("/")


def _combine(parts: list[tuple[str, Listing]], into: str) -> Listing:
    """Where two parts hold XML of the same name, each keeps its own name as a folder."""
    if _leads_out(clean_name(into)) or len(clean_name(into).encode()) > limits.FILE_NAME_BYTES:
        raise Refusal(f"“{into}” cannot be a folder of the collection.")
    seen: dict[str, tuple[str, Source]] = {}
    clashing: set[str] = set()
    for origin, part in parts:
        for name, source in part.sources.items():
            first_origin, first = seen.setdefault(name, (origin, source))
            if first.place != source.place and (_may_matter(first) or _may_matter(source)):
                clashing |= {origin, first_origin}
    whole = Listing()
    for origin, part in parts:
        whole.include(part, clean_name(f"{into}/{origin if origin in clashing else ''}"))
    return whole


def _may_matter(source: Source) -> bool:
    try:
        with source.open() as stream:
            return sniff(source.name, stream.read(HEAD_BYTES)) is not Content.OTHER
    except Refusal:
        return True


class _Walker:
    def __init__(self, scratch: Path, unpacker: Unpacker | None = None, depth: int = 0) -> None:
        self.listing = Listing()
        self._gunzipped: set[str] = set()
        self._scratch, self._unpacker, self._depth = scratch, unpacker, depth

    def add_path(self, path: Path) -> None:
        name = clean_name(path.name)
        if path.is_dir():
            self._add_folder(str(path), "", path.resolve())
        elif not path.is_file():
            cause = "it is not an ordinary file" if path.exists() else "there is no such file"
            self.listing.refused[name] = Refusal(cause)
        elif name.lower().endswith(ARCHIVE_ENDINGS):
            self.add_archive(_on_disk(path), "")
        else:
            self._add_file(_on_disk(path))

    def add_named(self, source: Source, folder: str) -> None:
        """A file whose name someone else chose: a member of an archive, or part of an upload."""
        name = clean_name(source.name)
        source = source._replace(name=posixpath.join(folder, name))
        if _leads_out(name):
            self.listing.refused[source.name] = Refusal("its name leads out of the collection")
        elif any(map(is_hidden, name.split("/"))):
            self.listing.skipped[source.name] = "hidden"
        else:
            self._add_file(source)

    def add_archive(self, archive: Source, folder: str) -> None:
        """All its members, or none: half an archive would pass for the whole."""
        unpacker = self._unpacker or Unpacker(self._scratch, archive.size)
        inner = _Walker(self._scratch, unpacker, self._depth + 1)
        try:
            if inner._depth > limits.ARCHIVE_NESTING:
                raise Refusal(f"archives are nested past the limit of {limits.ARCHIVE_NESTING}")
            for member in unpacker.members(archive):
                if isinstance(member, str):
                    inner.listing.skipped[clean_name(member)] = "a link or special file"
                else:
                    inner.add_named(member, "")
        except Refusal as refusal:
            if self._unpacker:
                raise Refusal(f"in {archive.name}: {refusal}") from refusal
            self.listing.refused[clean_name(archive.name)] = refusal
        else:
            self.listing.include(inner.listing, folder)

    def _add_folder(self, path: str, folder: str, root: Path) -> None:
        try:
            with os.scandir(path) as found:
                entries = list(found)
        except OSError as error:
            self.listing.refused[folder or clean_name(root.name)] = unreadable(error)
            return
        for entry in entries:
            name = folder + clean_name(entry.name)
            if is_hidden(name):
                self.listing.skipped[name] = "hidden"
            elif entry.is_file():
                self._add_file(Source(name, entry.stat().st_size, Place(entry.path)))
                if entry.is_symlink() and not Path(entry.path).resolve().is_relative_to(root):
                    self.listing.linked.add(name)
            elif not entry.is_dir(follow_symlinks=False):
                self.listing.skipped[name] = "a link to a folder or to nothing, or a special file"
            elif Path(entry.path).resolve() == settings.DATA_FOLDER:
                self.listing.skipped[name] = "the data folder"
            else:
                self._add_folder(entry.path, f"{name}/", root)

    def _add_file(self, source: Source) -> None:
        name, ending = source.name, source.name.lower()
        if len(name.encode()) > limits.FILE_NAME_BYTES:
            cause = f"its name is longer than the limit of {limits.FILE_NAME_BYTES:,} bytes"
            self.listing.refused[name[:100] + "…"] = Refusal(cause)
        elif ending.endswith(ARCHIVE_ENDINGS):
            self.add_archive(source, name)
        elif ending.endswith(".gz"):
            self._add_gzipped(source)
        elif name in self.listing.sources and name not in self._gunzipped:
            if _may_matter(source):
                self.listing.refused[f"{name} (again)"] = Refusal("another file has the same name")
        else:
            if name in self._gunzipped:
                self._gunzipped.remove(name)
                self.listing.skipped[f"{name}.gz"] = _HAS_TWIN
            self.listing.sources[name] = source

    def _add_gzipped(self, packed: Source) -> None:
        source = packed._replace(name=packed.name[:-3], gzip_size=packed.size)
        if source.name in self.listing.sources:
            self.listing.skipped[packed.name] = _HAS_TWIN
            return
        if self._unpacker:
            source = self._unpacker.unpacked(source)
        else:
            try:
                source = source._replace(size=gunzipped_size(packed))
            except Refusal as refusal:
                self.listing.refused[packed.name] = refusal
                return
        self.listing.sources[source.name] = source
        self._gunzipped.add(source.name)


def _on_disk(path: Path) -> Source:
    return Source(clean_name(path.name), path.stat().st_size, Place(str(path)))


def _definitions_in(folder: Path) -> dict[str, Source]:
    paths = (path for path in folder.glob("*") if path.name.lower().endswith(DEFINITION_ENDINGS))
    found = (_on_disk(path) for path in paths if path.is_file() and not path.is_symlink())
    return {source.name: source for source in found}
