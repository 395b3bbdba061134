"""Reading files into blocks on every core, for an ingest or a reindex.

Files up to a block's size go to the pool in batches, and are read there. A larger one is parsed
here, and only its pieces go to the pool, a few at a time.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from xmlsearch import limits
from xmlsearch.documents import Piece, ReadOptions
from xmlsearch.index import build_block
from xmlsearch.jobs import Progress
from xmlsearch.jobs.pool import Pool
from xmlsearch.limits import MB, Refusal
from xmlsearch.storage.drafts import Draft
from xmlsearch.storage.folder import BLOCKS, locate, sync
from xmlsearch.storage.packs import PackWriter

# What opening and parsing a file costs, however small, as bytes of XML.
_FILE_WEIGHT = 1024
_SMALLEST_BATCH = 2 * MB


class Item[Outcome](Protocol):
    """A file to build from. It travels to another process, so it must be picklable."""

    @property
    def name(self) -> str: ...

    @property
    def size(self) -> int: ...

    def read(
        self, options: ReadOptions, pack: PackWriter, take: Callable[[Piece], None]
    ) -> Outcome:
        """Hand over the file's pieces and say what else there is to know, or raise Refusal."""


@dataclass
class Built[Outcome]:
    """Blocks may hold pieces of a file that was then refused; publishing masks those."""

    outcomes: dict[str, Outcome] = field(default_factory=dict)
    refused: dict[str, Refusal] = field(default_factory=dict)
    # By their order: the file, and the name of the document in each slot.
    blocks: dict[tuple[int, int], tuple[str, list[str]]] = field(default_factory=dict)
    weight: int = 0

    def include(self, other: Built[Outcome]) -> None:
        self.outcomes |= other.outcomes
        self.refused |= other.refused
        self.blocks |= other.blocks
        self.weight += other.weight
        for name in [name for name in self.refused if name in self.outcomes]:
            del self.outcomes[name]

    def block_files(self) -> list[str]:
        return [file for file, _ in self.blocks.values()]

    def blocks_by_id(self, ids: dict[str, int]) -> Iterator[tuple[str, list[int]]]:
        for _, (file, names) in sorted(self.blocks.items()):
            yield file, [ids.get(name, 0) for name in names]


def build[Outcome](
    items: Sequence[Item[Outcome]],
    options: ReadOptions,
    draft: Draft,
    progress: Progress,
    meanwhile: Callable[[], None] = lambda: None,
) -> Built[Outcome]:
    """`meanwhile` is called once, as soon as the pool has work."""
    total = sum(map(_weight, items))
    small = [item for item in items if item.size <= limits.BLOCK_BYTES]
    large = [item for item in items if item.size > limits.BLOCK_BYTES]
    built: Built[Outcome] = Built()
    pool = Pool[Built[Outcome]](draft, parallel=total > min(_SMALLEST_BATCH, limits.BLOCK_BYTES))
    order = 0

    def collect(leaving: int) -> None:
        for result in pool.results(leaving):
            built.include(result)
            # While the pool is still at work, so that sealing has little left to wait for.
            for file in result.block_files():
                sync(locate(file))
            progress(min(1.0, built.weight / total))

    def hand_on(piece: Piece) -> None:
        nonlocal order
        order += 1
        pool.submit(_build_piece, piece, options, draft, order)
        collect(leaving=pool.width + 1)
        if piece.name in built.refused:
            raise built.refused[piece.name]

    with pool:
        for batch in _batches(small, pool.width):
            order += 1
            pool.submit(_build_batch, batch, options, draft, order)
        meanwhile()
        for item in large:
            built.include(_read([item], options, draft, hand_on))
        collect(leaving=0)
    return built


def _weight(item: Item[object]) -> int:
    return item.size + _FILE_WEIGHT


def _batches[Outcome](
    items: Sequence[Item[Outcome]], width: int
) -> Iterator[Sequence[Item[Outcome]]]:
    """Smaller towards the end, so that all the processes finish together."""
    left = sum(map(_weight, items))
    start = weight = 0
    for at, item in enumerate(items):
        room = min(limits.BLOCK_BYTES, max(_SMALLEST_BATCH, left // width))
        if weight and weight + _weight(item) > room:
            yield items[start:at]
            start, left, weight = at, left - weight, 0
        weight += _weight(item)
    if weight:
        yield items[start:]


def _read[Outcome](
    items: Sequence[Item[Outcome]],
    options: ReadOptions,
    draft: Draft,
    take: Callable[[Piece], None],
) -> Built[Outcome]:
    built: Built[Outcome] = Built()
    with PackWriter(draft) as pack:
        for item in items:
            try:
                built.outcomes[item.name] = item.read(options, pack, take)
            except Refusal as refusal:
                # Without its traceback, which holds the parser and its tree.
                built.refused[item.name] = Refusal(refusal.cause, refusal.line)
    return built


def _build_batch[Outcome](
    items: Sequence[Item[Outcome]], options: ReadOptions, draft: Draft, order: int
) -> Built[Outcome]:
    built: Built[Outcome] = Built(weight=sum(map(_weight, items)))
    pieces: list[Piece] = []
    held = 0

    def take(piece: Piece) -> None:
        nonlocal held
        # Entities, or a size that was only a guess, can make a batch outgrow one block.
        if pieces and held + len(piece.xml) > limits.BLOCK_BYTES * 1.5:
            _write(pieces, options, draft, order, built)
            pieces.clear()
            held = 0
        pieces.append(piece)
        held += len(piece.xml)

    read = _read(items, options, draft, take)
    if pieces:
        _write(pieces, options, draft, order, built)
    built.include(read)
    return built


def _build_piece[Outcome](
    piece: Piece, options: ReadOptions, draft: Draft, order: int
) -> Built[Outcome]:
    built: Built[Outcome] = Built(weight=len(piece.xml))
    _write([piece], options, draft, order, built)
    return built


def _write[Outcome](
    pieces: list[Piece], options: ReadOptions, draft: Draft, order: int, built: Built[Outcome]
) -> None:
    """One block if the pieces fit in one; else halves, down to the file that is to blame."""
    file = draft.new_file(BLOCKS, ".block")
    try:
        build_block(locate(file), pieces, options)
    except Refusal as refusal:
        cause = Refusal(refusal.cause, refusal.line)
    else:
        built.blocks[order, len(built.blocks)] = file, [piece.name for piece in pieces]
        return
    if len(pieces) == 1:
        built.refused[pieces[0].name] = cause
    else:
        for half in (pieces[: len(pieces) // 2], pieces[len(pieces) // 2 :]):
            _write(half, options, draft, order, built)
