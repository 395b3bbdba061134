"""The neighborhood that a collection has published, as searches read it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

import numpy as np

from sloc import storage
from sloc.arrays import look_up, spans
from sloc.concepts import concept_keys
from sloc.neighborhood import LeafIndex, Neighborhood
from xmlsearch.arrays import NO_INTS, Ints
from xmlsearch.index import Block, BlockRef, CollectionIndex, Snapshot
from xmlsearch.search.suggestions.concepts import occurs


@dataclass(frozen=True)
class Manifest:
    """What a collection publishes: its root, its leaves, and which leaf has each piece."""

    root: str  # these files are in the manifest's own folder
    leaves: list[str]
    blocks: str  # the signature of the blocks that it was built from
    # Per piece, in the order of the keys.
    keys: Ints = field(compare=False)
    leaf: Ints = field(compare=False)
    start: Ints = field(compare=False)  # the position in the leaf at which its text begins


def signature(refs: Sequence[BlockRef]) -> str:
    blocks = [(ref.path.name, sorted(ref.masked)) for ref in refs]
    return blake2b(repr(blocks).encode(), digest_size=12).hexdigest()


def piece_keys(block: Block, slots: Sequence[int]) -> Ints:
    """A piece keeps its key when blocks are merged."""
    return concept_keys(ascii(block.slots[slot][:3]) for slot in slots)


class Published:
    """A collection's neighborhood, which may lag behind its blocks."""

    def __init__(self, index: CollectionIndex, path: Path) -> None:
        self.index = index
        self._folder = path.parent
        self.manifest = storage.load(path, Manifest)
        self.root = storage.load(path.parent / self.manifest.root, Neighborhood)
        self._leaves: dict[int, LeafIndex] = {}

    @cached_property
    def is_current(self) -> bool:
        """If not, it may hold the concepts of deleted text."""
        return self.manifest.blocks == signature(self.index.blocks)

    @cached_property
    def _alone(self) -> Snapshot:
        return Snapshot((self.index,))

    def still_has(self, concept: str) -> bool:
        return self.is_current or occurs(self._alone, concept)

    def concepts_in(self, block: Block, elements: Ints, most: int) -> tuple[Ints, Ints]:
        """Occurrences inside these elements: which element each is in, and its row in the root.

        Of a longer element, `most` are taken at even steps.
        """
        slots = block.slots_of(elements)
        at = look_up(self.manifest.keys, piece_keys(block, slots.tolist()))
        leaves = np.where(at >= 0, self.manifest.leaf[at], -1)
        shift = self.manifest.start[at] - block.opening[block.roots[slots]].astype(np.int64)
        owners, keys = [NO_INTS], [NO_INTS]
        for number in set(leaves.tolist()) - {-1}:
            leaf, here = self._leaf_index(number), np.flatnonzero(leaves == number)
            tags = np.stack([block.opening[elements[here]], block.closing[elements[here]]])
            first, end = leaf.occurrences.before((tags + shift[here]).ravel()).reshape(2, -1)
            taken = np.minimum(end - first, most)
            steps, owner = spans(np.zeros_like(taken), taken)
            chosen = first[owner] + steps * (end - first)[owner] // taken[owner]
            owners.append(here[owner])
            keys.append(leaf.knowledge.concepts.keys[leaf.occurrences.rows[chosen]])
        rows = look_up(self.root.knowledge.concepts.keys, np.concatenate(keys))
        return np.concatenate(owners)[rows >= 0], rows[rows >= 0]

    def uses(self, number: int, key: int) -> int:
        """How often a leaf has a concept."""
        leaf = self._leaf_index(number)
        [row] = look_up(leaf.knowledge.concepts.keys, np.array([key])).tolist()
        return int(np.count_nonzero(leaf.occurrences.rows == row)) if row >= 0 else 0

    def leaf_file(self, number: int) -> Path:
        return self._folder / self.manifest.leaves[number]

    def _leaf_index(self, number: int) -> LeafIndex:
        if number not in self._leaves:
            self._leaves[number] = storage.load(self.leaf_file(number), LeafIndex)
        return self._leaves[number]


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
