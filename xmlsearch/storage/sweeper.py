"""Removing the files that nothing refers to."""

from datetime import timedelta

from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from xmlsearch.models import UnusedFile
from xmlsearch.storage.drafts import Draft, remove
from xmlsearch.storage.folder import AREAS, WORK, is_locked, locate, lock_file, locked

# Every column that names a file. A file named nowhere else is removed.
_REFERENCES = {
    "xmlsearch.Document": "pack",
    "xmlsearch.Companion": "pack",
    "xmlsearch.Block": "file",
    "xmlsearch.Collection": "neighborhood",
    "xmlsearch.Job": "upload",
    "neighborhoods.Node": "file",
}


def files_in_use(database: str = "default") -> set[str]:
    """One query, so one moment."""
    first, *others = (
        apps.get_model(model).objects.using(database).order_by().values_list(field, flat=True)
        for model, field in _REFERENCES.items()
    )
    return set(first.union(*others)) - {""}


def sweep() -> None:
    """Files of a writer that died go at once; those that were once in use, after a grace period."""
    writers = {
        f"{area}/{path.name}": path.name.partition("-")[0]
        for area in AREAS
        for path in locate(area).glob("*-*")
    }
    unfinished = {path.name for path in locate(WORK).glob("*")}
    # A writer that has ended can publish nothing more, so ask this before asking what is in use.
    alive = {token for token in unfinished if _is_alive(Draft(token))}
    died = {token for token in unfinished - alive if Draft(token).scratch.exists()}
    unused = {file for file, token in writers.items() if token not in alive} - files_in_use()
    for token in died:
        # Without its seal, a draft was never published, so nobody is reading its files.
        if not (Draft(token).scratch / "sealed").exists():
            for file in [file for file in unused if writers[file] == token]:
                remove(locate(file))
                unused.remove(file)
        remove(Draft(token).scratch)
    _remove_after_grace(unused)


def _is_alive(draft: Draft) -> bool:
    if is_locked(draft.lock):
        return True
    draft.lock.unlink(missing_ok=True)
    return False


def _remove_after_grace(unused: set[str]) -> None:
    now = timezone.now()
    noted = dict(UnusedFile.objects.values_list("file", "since"))
    grace = timedelta(seconds=settings.GRACE_SECONDS)
    due = {file for file in unused if noted.get(file, now) + grace <= now}
    with locked(lock_file("files"), wait=False) as may_remove:
        if may_remove:
            for file in due:
                remove(locate(file))
            unused -= due
    if unused != noted.keys():
        with transaction.atomic():
            for file in noted.keys() - unused:
                UnusedFile.objects.filter(file=file).delete()
            fresh = (UnusedFile(file=file, since=now) for file in sorted(unused - noted.keys()))
            UnusedFile.objects.bulk_create(fresh, ignore_conflicts=True)
