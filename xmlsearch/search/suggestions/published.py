"""The neighborhood that a collection has published, as searches read it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from sloc import storage
from sloc.arrays import look_up
from sloc.neighborhood import Neighborhood, load_occurrences
from sloc.occurrences import unpack
from xmlsearch.arrays import Ints
from xmlsearch.index import Block, BlockRef, CollectionIndex, Snapshot
from xmlsearch.search.suggestions.concepts import occurs

# Snapshots share a root, and so the tables that are worked out from it.
_roots: WeakValueDictionary[Path, Neighborhood] = WeakValueDictionary()


@dataclass(frozen=True)
class Manifest:
    """What a collection publishes: its root, its leaves, and which leaf has each piece."""

    root: str  # these files are in the manifest's own folder
    leaves: list[str]
    blocks: str  # the signature of the blocks that it was built from
    first_pieces: dict[str, int]  # for each of those blocks, where its slots begin below
    # Per piece.
    keys: Ints = field(compare=False)
    leaf: Ints = field(compare=False)  # -1 if it was masked
    start: Ints = field(compare=False)  # the leaf's holder that is its first element
    # Per concept of each leaf in turn: its row in the root plus one, or 0 if it has none.
    root_rows: Ints = field(compare=False)
    first_rows: Ints = field(compare=False)  # per leaf, where its concepts begin


def signature(refs: Sequence[BlockRef]) -> str:
    blocks = [(ref.path.name, sorted(ref.masked)) for ref in refs]
    return blake2b(repr(blocks).encode(), digest_size=12).hexdigest()


def piece_keys(block: Block) -> Ints:
    """One for each slot. A piece keeps its key when blocks are merged."""
    pieces = zip(block.slots, np.diff(block.roots).tolist(), strict=True)
    names = (ascii((*slot[:3], elements)).encode() for slot, elements in pieces)
    return np.frombuffer(b"".join(blake2b(name, digest_size=8).digest() for name in names), "<i8")


class Published:
    """A collection's neighborhood, which may lag behind its blocks."""

    def __init__(self, index: CollectionIndex, path: Path) -> None:
        self.index = index
        self._folder = path.parent
        self.manifest = storage.load(path, Manifest)
        root = path.parent / self.manifest.root
        self.root = _roots.setdefault(root, _roots.get(root) or storage.load(root, Neighborhood))
        leaves = self.manifest.leaves
        self.occurrences = cache(
            lambda leaf: load_occurrences(path.parent / leaves[leaf]) if leaf >= 0 else None
        )
        self._slots: dict[Path, Ints] = {}

    @cached_property
    def is_current(self) -> bool:
        """If not, it may hold the concepts of deleted text."""
        return self.manifest.blocks == signature(self.index.blocks)

    @cached_property
    def _alone(self) -> Snapshot:
        return Snapshot((self.index,))

    def still_has(self, concept: str) -> bool:
        return self.is_current or occurs(self._alone, concept)

    def holders(self, block: Block, elements: Ints) -> tuple[list[int], Ints]:
        """Each element's leaf, or -1 if it is newer than all, and what to add to be its holder."""
        if block.file.path not in self._slots:
            self._slots[block.file.path] = self._place_slots(block)
        leaf, shift = self._slots[block.file.path].take(block.slots_of(elements), axis=1)
        return leaf.tolist(), shift

    def _place_slots(self, block: Block) -> Ints:
        manifest, roots = self.manifest, block.roots[:-1]
        first = manifest.first_pieces.get(block.file.path.name)
        if first is None:
            order = np.flatnonzero(manifest.leaf >= 0)
            order = order[manifest.keys[order].argsort()]
            at = np.append(order, -1)[look_up(manifest.keys[order], piece_keys(block))]
        else:
            at = first + np.arange(len(roots))
        return np.stack([np.where(at >= 0, manifest.leaf[at], -1), manifest.start[at] - roots])

    def uses(self, key: int) -> Counter[int]:
        """How many elements of each leaf have a concept of the root."""
        manifest, uses = self.manifest, Counter[int]()
        [row] = look_up(self.root.knowledge.concepts.keys, np.array([key])).tolist()
        for at in np.flatnonzero(manifest.root_rows == row + 1).tolist() if row >= 0 else ():
            number = int(manifest.first_rows.searchsorted(at, "right")) - 1
            _, rows, _ = unpack([load_occurrences(self.leaf_file(number)).entries.tobytes()])
            uses[number] = int(np.count_nonzero(rows == int(at - manifest.first_rows[number])))
        return uses

    def leaf_file(self, number: int) -> Path:
        return self._folder / self.manifest.leaves[number]


def published(snapshot: Snapshot) -> dict[str, Published]:
    """By name, the collections that have a neighborhood which can be read."""
    return snapshot.derived(_open_all)


def _open_all(snapshot: Snapshot) -> dict[str, Published]:
    found = {}
    for index in snapshot.collections:
        if index.neighborhood and index.blocks:
            with suppress(storage.Unreadable):
                found[index.name] = Published(index, index.neighborhood)
    return found
