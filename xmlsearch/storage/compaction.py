"""Merging small blocks, and rewriting blocks and packs without what was deleted."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.db import transaction

from xmlsearch import index, limits
from xmlsearch.index.merging import merging_memory
from xmlsearch.models import Block, Collection, Companion, Document, Job
from xmlsearch.storage.drafts import drafting
from xmlsearch.storage.folder import BLOCKS, locate, rewriting
from xmlsearch.storage.packs import PackWriter, Stored
from xmlsearch.storage.publishing import changing, needs_reindex

# Each upload makes a pack. Once there are this many below this size, they become one.
_SMALL_PACKS = 32
_SMALL_PACK_BYTES = limits.MB // 4
# Their positions, with those of words joined across markup, then fit in three bytes each.
_MERGED_WORDS = 16_000_000


class _Measured(NamedTuple):
    block: Block
    size: int  # of the XML that is not masked
    paths: int
    words: int
    memory: int


def compact_job(job: Job, progress: Callable[[float], None]) -> None:
    compact(job.collection, progress)


def compact(collection: Collection, progress: Callable[[float], None] = lambda _: None) -> None:
    """Each step is published alone, and changes no answer."""
    with rewriting(collection.pk):
        collection = Collection.objects.filter(pk=collection.pk).first() or collection
        _drop_unused_companions(collection)
        for packs in _packs_to_rewrite(collection):
            _repack(collection, packs)
        if needs_reindex(collection):
            return
        runs = list(_runs_to_merge([_measure(block) for block in collection.blocks.all()]))
        for done, run in enumerate(runs):
            progress(done / len(runs))
            _merge(collection, run)


def _measure(block: Block) -> _Measured:
    opened = index.Block(locate(block.file))
    sizes = opened.sizes
    size = sum(sizes) - sum(sizes[slot] for slot in block.masked)
    words, memory = (n * size // sum(sizes) for n in (opened.stream.size, merging_memory(opened)))
    return _Measured(block, size, len(opened.paths), words, memory)


def _runs_to_merge(blocks: list[_Measured]) -> Iterator[list[Block]]:
    """Neighbours only, because the pieces of a large file must stay in order."""
    run: list[_Measured] = []
    for block in blocks:
        if run and not _fit_together([*run, block]):
            yield from _worth_merging(run)
            run = []
        run.append(block)
    yield from _worth_merging(run)


def _fit_together(run: list[_Measured]) -> bool:
    return (
        sum(member.size for member in run) <= limits.MERGED_BLOCK_BYTES
        and sum(member.paths for member in run) <= limits.DISTINCT_PATHS
        and sum(member.words for member in run) <= _MERGED_WORDS
        and sum(member.memory for member in run) <= limits.MERGING_MEMORY
        and run[0].block.options == run[-1].block.options
    )


def _worth_merging(run: list[_Measured]) -> Iterator[list[Block]]:
    """A large block is not rewritten for the sake of much smaller ones, or adding would be slow."""
    if not run:
        return
    at = max(range(len(run)), key=lambda at: run[at].size)
    others = sum(member.size for member in run) - run[at].size
    if len(run) > 1 and run[at].size <= max(4 * others, limits.MB):
        yield [member.block for member in run]
    else:
        yield from _worth_merging(run[:at])
        if run[at].block.masked:
            yield [run[at].block]  # Alone: new files are the likeliest to be replaced again.
        yield from _worth_merging(run[at + 1 :])


def _merge(collection: Collection, run: list[Block]) -> None:
    refs = [index.BlockRef(locate(block.file), frozenset(block.masked)) for block in run]
    try:
        for ref in refs:
            index.Block(ref.path).verify()  # The new block's checksum would hide the damage.
    except index.DamagedBlock:
        Job.objects.request(Job.Kind.REINDEX, collection)
        return
    slots = [
        document
        for block, ref in zip(run, refs, strict=True)
        for slot, document in enumerate(block.slots)
        if slot not in ref.masked
    ]
    with drafting() as draft:
        file = draft.new_file(BLOCKS, ".block")
        index.merge_blocks(locate(file), refs)
        draft.seal([file])
        with changing(collection.pk) as current:
            current.blocks.filter(pk__in=[block.pk for block in run]).delete()
            first = run[0]
            current.blocks.create(
                file=file,
                slots=slots,
                position=first.position,
                format=first.format,
                options=first.options,
            )
            Job.objects.request(Job.Kind.NEIGHBORHOOD, current)  # It names the blocks it covers.


def _drop_unused_companions(collection: Collection) -> None:
    if not collection.companions.exists():
        return
    with transaction.atomic():
        # An ingest adds documents and their companions under the same lock.
        Collection.objects.select_for_update().filter(pk=collection.pk).first()
        references = collection.documents.values_list("companions", flat=True)
        used = {found[1] for asked in references for found in asked.values() if found}
        for companion in collection.companions.all():
            if companion.sha256 not in used:
                companion.delete()


def _packs_to_rewrite(collection: Collection) -> Iterator[list[str]]:
    used: dict[str, int] = defaultdict(int)
    for rows in (collection.documents, collection.companions):
        for pack, length in rows.values_list("pack", "length"):
            used[pack] += length
    small: list[str] = []
    for pack, length in used.items():
        path = locate(pack)
        if not path.exists():
            continue  # `verify` names its files.
        if length < path.stat().st_size:
            yield [pack]
        elif length < _SMALL_PACK_BYTES:
            small.append(pack)
        if len(small) == _SMALL_PACKS:
            yield small
            small = []


def _repack(collection: Collection, packs: list[str]) -> None:
    originals: list[Document | Companion] = [
        *Document.objects.filter(collection=collection, pack__in=packs).order_by("pack", "offset"),
        *Companion.objects.filter(collection=collection, pack__in=packs),
    ]
    if not originals:
        return
    with drafting() as draft:
        with PackWriter(draft) as pack:
            moved = [pack.copy(Stored.of(original)) for original in originals]
        draft.seal([pack.file])
        with changing(collection.pk):
            for original, stored in zip(originals, moved, strict=True):
                unmoved = type(original).objects.filter(pk=original.pk, pack=original.pack)
                unmoved.update(pack=stored.pack, offset=stored.offset, length=stored.length)
