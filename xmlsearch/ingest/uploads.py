"""Uploads: kept safe while the request waits, and ingested later by a worker."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from xmlsearch import limits
from xmlsearch.ingest.ingesting import Ingest
from xmlsearch.ingest.listing import clean_name, list_upload
from xmlsearch.ingest.sources import Place, Source
from xmlsearch.jobs import Progress
from xmlsearch.limits import MB, Refusal
from xmlsearch.models import Collection, Job
from xmlsearch.storage.drafts import Draft, drafting
from xmlsearch.storage.folder import UPLOADS, locate


def too_many_files() -> Refusal:
    return Refusal(f"An upload may hold up to {limits.UPLOAD_FILES:,} files. Zip them first.")


class Staging:
    """Takes files a chunk at a time. Raises Refusal past a limit, and OSError on a full disk."""

    def __init__(self, draft: Draft, file: str, output: IO[bytes]) -> None:
        self._draft, self._file, self._output = draft, file, output
        self._starts: list[tuple[str, int]] = []

    def begin(self, name: str) -> None:
        """Start the next file. Its name may include folders."""
        if len(self._starts) == limits.UPLOAD_FILES:
            raise too_many_files()
        self._starts.append((clean_name(name) or "unnamed", self._output.tell()))

    def write(self, chunk: bytes) -> None:
        if self._output.tell() + len(chunk) > limits.UPLOAD_BYTES:
            raise Refusal(f"An upload may be up to {limits.UPLOAD_BYTES // MB:,} MB.")
        self._output.write(chunk)

    def rename(self, change: Callable[[str], str]) -> None:
        """Change every name, where the right ones are known only after the last file."""
        self._starts = [(clean_name(change(name)), at) for name, at in self._starts]

    def submit(self, collection: Collection, *, into: str = "", prune: bool = False) -> Job:
        """Ask for the ingest. Once its transaction commits, the upload survives a power cut."""
        if not self._starts:
            raise Refusal("The upload holds no files.")
        ends = [start for _, start in self._starts[1:]] + [self._output.tell()]
        files = [(name, at, end - at) for (name, at), end in zip(self._starts, ends, strict=True)]
        self._output.flush()
        self._draft.seal([self._file])
        arguments = {"files": files, "into": clean_name(into), "prune": prune}
        return collection.jobs.create(kind=Job.Kind.INGEST, upload=self._file, arguments=arguments)


@contextmanager
def staging() -> Iterator[Staging]:
    """What is not submitted by the end is removed."""
    with drafting() as draft:
        file = draft.new_file(UPLOADS, ".upload")
        with locate(file).open("xb") as output:
            yield Staging(draft, file, output)


def ingest_job(job: Job, progress: Progress) -> dict[str, Any]:
    path, into = str(locate(job.upload)), job.arguments["into"]
    files = [Source(name, size, Place(path, at, size)) for name, at, size in job.arguments["files"]]
    with drafting() as draft:
        ingest = Ingest(job.collection, list_upload(files, draft.scratch, into), draft)
        ingest.build(progress)
        return ingest.publish(prune_under=into if job.arguments["prune"] else None).as_json()
