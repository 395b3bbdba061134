"""Changes to a collection, each one database transaction.

Writers build without any lock and meet only here. A slot of a block counts exactly while its
document's row exists, so masks are worked out afresh at the end of every change, and a writer need
not know what others did while it was building.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Max, QuerySet

from xmlsearch import index
from xmlsearch.documents import ReadOptions
from xmlsearch.limits import Refusal
from xmlsearch.models import Block, Collection, Document, Job, new_token
from xmlsearch.storage.drafts import Draft
from xmlsearch.storage.folder import locate

_PARAMETERS_PER_QUERY = 900


class CollectionGone(Refusal):
    def __init__(self) -> None:
        super().__init__("the collection was deleted meanwhile")


@contextmanager
def changing(collection_id: int) -> Iterator[Collection]:
    """Lock a collection, let the caller change its rows, and publish the result."""
    with transaction.atomic():
        collection = Collection.objects.select_for_update().filter(pk=collection_id).first()
        if collection is None:
            raise CollectionGone
        yield collection
        _mask_dead_slots(collection)
        Collection.objects.filter(pk=collection_id).update(revision=new_token())


def request_upkeep(collection: Collection) -> None:
    """Ask for the jobs that follow any change to a collection's text."""
    if is_outdated(collection):
        Job.objects.request(Job.Kind.REINDEX, collection)
    Job.objects.request(Job.Kind.COMPACT, collection)
    Job.objects.request(Job.Kind.NEIGHBORHOOD, collection)


def is_outdated(collection: Collection) -> bool:
    """Whether any block was built by another index format, or under other settings."""
    wanted = index.FORMAT_VERSION, Block.describe(collection.read_options)
    return any(built != wanted for built in collection.blocks.values_list("format", "options"))


def needs_reindex(collection: Collection) -> bool:
    """Whether it is outdated, or any block is missing or cut short."""
    try:
        for file in collection.blocks.values_list("file", flat=True):
            index.Block(locate(file))
    except index.DamagedBlock:
        return True
    return is_outdated(collection)


def add_blocks(
    collection: Collection, options: ReadOptions, blocks: Iterable[tuple[str, list[int]]]
) -> None:
    """Within `changing`: append block files, each with the document id of every slot."""
    last = collection.blocks.aggregate(last=Max("position"))["last"] or 0
    Block.objects.bulk_create(
        Block(
            collection=collection,
            file=file,
            position=position,
            format=index.FORMAT_VERSION,
            options=Block.describe(options),
            slots=slots,
        )
        for position, (file, slots) in enumerate(blocks, last + 1)
    )


def documents_named(collection: Collection, names: Sequence[str]) -> Iterator[QuerySet[Document]]:
    for start in range(0, len(names), _PARAMETERS_PER_QUERY):
        yield collection.documents.filter(name__in=names[start : start + _PARAMETERS_PER_QUERY])


def remove_documents(collection: Collection, names: Sequence[str]) -> list[str]:
    """Within `changing`: drop those of the named files that exist, and say which did."""
    removed: list[str] = []
    for documents in documents_named(collection, names):
        removed += documents.values_list("name", flat=True)
        documents.delete()
    return removed


def delete_documents(collection: Collection, names: Iterable[str]) -> list[str]:
    """Delete files. They leave the answers at once, and the disk at the next compaction."""
    with changing(collection.pk) as current:
        removed = remove_documents(current, list(names))
        if removed:
            request_upkeep(current)
    return removed


def publish_neighborhood(collection: Collection, draft: Draft, file: str | None) -> None:
    """Make a draft's file, or none, the neighborhood. `collection` is as loaded before the build.

    If paths have been excluded since, the file may hold their words, and is dropped.
    """
    if file:
        draft.seal([file])
    unchanged = Collection.objects.filter(
        pk=collection.pk, excluded_paths=collection.excluded_paths
    )
    unchanged.update(neighborhood=file or "")


def _mask_dead_slots(collection: Collection) -> None:
    alive = set(collection.documents.values_list("pk", flat=True))
    for block in collection.blocks.all():
        dead = (slot for slot, document in enumerate(block.slots) if document not in alive)
        # Never unmask: a restored database may give a deleted document's id to a new one.
        masked = sorted({*block.masked, *dead})
        if len(masked) == len(block.slots):
            block.delete()
        elif masked != block.masked:
            Block.objects.filter(pk=block.pk).update(masked=masked)
