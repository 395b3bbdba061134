"""The new files of one writer, from their first byte until they are published or abandoned."""

import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from xmlsearch.storage.folder import AREAS, WORK, locate, lock_file, locked, sync


@dataclass(frozen=True)
class Draft:
    """Names files with its token, so that the sweeper can tell whether their writer lives."""

    token: str

    @property
    def scratch(self) -> Path:
        """A folder for whatever need not outlast the draft."""
        return locate(WORK) / self.token

    @property
    def lock(self) -> Path:
        return lock_file(f"draft-{self.token}")

    def new_file(self, area: str, suffix: str) -> str:
        return f"{area}/{self.token}-{secrets.token_hex(6)}{suffix}"

    def seal(self, files: Iterable[str]) -> None:
        """Make files durable, then their folders. Only then may the database refer to them."""
        paths = [locate(file) for file in files]
        for path in paths:
            for part in [*path.rglob("*"), path]:
                sync(part)
        for folder in {path.parent for path in paths}:
            sync(folder)
        (self.scratch / "sealed").touch()

    def files(self) -> list[Path]:
        return [path for area in AREAS for path in locate(area).glob(f"{self.token}-*")]


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def drafting() -> Iterator[Draft]:
    draft = Draft(secrets.token_hex(8))
    with locked(draft.lock):
        try:
            draft.scratch.mkdir()
            yield draft
        finally:
            # Once sealed, only the database knows which files count, so the sweeper decides.
            if not (draft.scratch / "sealed").exists():
                for path in draft.files():
                    remove(path)
            remove(draft.scratch)
            draft.lock.unlink(missing_ok=True)
