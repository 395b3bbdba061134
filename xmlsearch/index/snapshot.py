"""A fixed view of some collections: their blocks, less the masked documents."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from xmlsearch.arrays import Bools, Ints, Numbering
from xmlsearch.documents import names
from xmlsearch.index.block import Block

_MOST_REMEMBERED = 128


@dataclass(frozen=True)
class BlockRef:
    path: Path
    masked: frozenset[int] = frozenset()  # slots of replaced and deleted documents


@dataclass(frozen=True)
class CollectionIndex:
    name: str
    title: str
    blocks: tuple[BlockRef, ...]
    neighborhood: Path | None = None
    title_path: str = ""
    rebuilding: bool = False  # it has no blocks until its reindex ends


class Remembering:
    """Keeps what is derived from something immutable for as long as that is in use."""

    def __init__(self) -> None:
        self._derived: dict[tuple[Any, ...], Any] = {}

    def derived[Derived](self, make: Callable[..., Derived], *arguments: Any) -> Derived:
        """`make(self, *arguments)`, worked out once. The least recently used are forgotten."""
        key = (make, *arguments)
        found: Derived | None = self._derived.pop(key, None)
        if found is None:
            found = make(self, *arguments)
            if len(self._derived) >= _MOST_REMEMBERED:
                self._derived.pop(list(self._derived)[0], None)  # noqa: RUF015 - threads add keys
        self._derived[key] = found
        return found


class Part(Remembering):
    """One block with its mask. Snapshots share it for as long as neither changes."""

    def __init__(self, ref: BlockRef) -> None:
        super().__init__()
        self.ref = ref
        self.block = _blocks.setdefault(ref.path, _blocks.get(ref.path) or Block(ref.path))
        self.live_slots: Bools = np.ones(len(self.block.roots) - 1, np.bool_)
        self.live_slots[list(ref.masked)] = False

    def is_live(self, nodes: Ints) -> Bools:
        return self.live_slots[self.block.slots_of(nodes)]

    def live(self, nodes: Ints) -> Ints:
        return nodes[self.is_live(nodes)] if self.ref.masked else nodes


class Snapshot(Remembering):
    def __init__(self, collections: tuple[CollectionIndex, ...]) -> None:
        super().__init__()
        self.collections = collections
        self.owners = [collection for collection in collections for _ in collection.blocks]
        self.parts = [
            _parts.setdefault(ref, _parts.get(ref) or Part(ref))
            for collection in collections
            for ref in collection.blocks
        ]

    @cached_property
    def _numbered_paths(self) -> tuple[list[names.Path], list[Ints]]:
        numbering = Numbering[names.Path]()
        numbers = [numbering(part.block.paths) for part in self.parts]
        return numbering.items, numbers

    @property
    def paths(self) -> list[names.Path]:
        """Every path in any block, masked and hidden ones too. See `summary` for what to show."""
        return self._numbered_paths[0]

    @property
    def path_numbers(self) -> list[Ints]:
        """Per part and kind, an index into `paths`."""
        return self._numbered_paths[1]


_blocks: WeakValueDictionary[Path, Block] = WeakValueDictionary()
_parts: WeakValueDictionary[BlockRef, Part] = WeakValueDictionary()
