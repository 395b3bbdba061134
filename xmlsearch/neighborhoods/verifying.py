"""Checks the files of a neighborhood. Any rebuild replaces those that are damaged."""

from sloc import storage
from xmlsearch.models import Collection
from xmlsearch.neighborhoods.models import Node
from xmlsearch.storage.folder import files_kept, locate
from xmlsearch.storage.verifying import Fault


def verify_neighborhoods(collection: Collection | None) -> list[Fault]:
    """Of a collection or, with None, of the site."""
    faults = []
    with files_kept():
        files = list(Node.objects.filter(collection=collection).values_list("file", flat=True))
        if collection:
            collection.refresh_from_db(fields=["neighborhood"])
            files.append(collection.neighborhood)
        for file in filter(None, files):
            try:
                storage.verify(locate(file))
            except storage.Unreadable as error:
                faults.append(Fault("the neighborhood", str(error), "run `xmlsearch neighborhood`"))
    return faults
