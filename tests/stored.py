"""What the collections in this process's data folder hold and answer."""

import io
import tarfile
import zipfile

from xmlsearch import catalog
from xmlsearch.ingest.uploads import staging
from xmlsearch.search import Request, search
from xmlsearch.storage.folder import AREAS, locate
from xmlsearch.storage.packs import Stored, stream_original


def answer(q, *collections, **request):
    return search(catalog.unrestricted_snapshot(collections), Request(q=q, limit=1000, **request))


def found(q, *collections, **request):
    """The document of each hit, sorted."""
    return sorted(hit.document for hit in answer(q, *collections, **request).hits)


def originals(collection):
    return {
        document.name: b"".join(stream_original(Stored.of(document)))
        for document in collection.documents.all()
    }


def files_on_disk():
    return {f"{area}/{path.name}" for area in AREAS for path in locate(area).iterdir()}


def upload(collection, files, **options):
    with staging() as staged:
        for name, content in files.items():
            staged.begin(name)
            staged.write(_bytes(content))
        return staged.submit(collection, **options)


def records(count, word="fig"):
    """A list of numbered records, about 50 bytes each."""
    entries = "".join(f"<entry><n>n{n}</n><t>{word} and salt</t></entry>\n" for n in range(count))
    return f"<list>\n{entries}</list>"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, mode="w:gz"):
    """A content of None makes a link."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if content is None:
                member.type, member.linkname = tarfile.SYMTYPE, "elsewhere.xml"
            member.size = len(_bytes(content or ""))
            archive.addfile(member, io.BytesIO(_bytes(content or "")))
    return buffer.getvalue()


def _bytes(content):
    return content.encode() if isinstance(content, str) else content
