"""The pieces that a collection holds at one moment, under names that outlast its blocks."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sloc.arrays import look_up, narrow
from sloc.neighborhood import load_keys
from xmlsearch import index
from xmlsearch.arrays import Ints, offsets
from xmlsearch.search.suggestions.published import Manifest, piece_keys, signature


class Place(NamedTuple):
    block: Path
    slot: int
    size: int  # of its XML
    elements: int


class Contents:
    def __init__(self, blocks: Mapping[index.BlockRef, Sequence[int]]) -> None:
        """`blocks` has the id of the document in each slot."""
        self._refs = list(blocks)
        self._keys: dict[Path, Ints] = {}
        self.places: dict[str, Place] = {}
        for ref, documents in blocks.items():
            block = index.Block(ref.path)
            self._keys[ref.path] = piece_keys(block)
            pieces = zip(documents, block.slots, np.diff(block.roots).tolist(), strict=True)
            for slot, (document, piece, elements) in enumerate(pieces):
                if slot not in ref.masked:
                    place = Place(ref.path, slot, piece.size, elements)
                    self.places[f"{document}.{piece.number}.{elements}"] = place

    def manifest(self, root: Path, leaves: dict[Path, list[str]]) -> Manifest:
        """`leaves` has the pieces of each leaf's file."""
        keys = np.concatenate(list(self._keys.values()))
        first_pieces = offsets(list(map(len, self._keys.values()))).tolist()
        firsts = dict(zip(self._keys, first_pieces, strict=False))
        leaf, start = np.full((2, len(keys)), -1, np.int32)
        for number, pieces in enumerate(leaves.values()):
            places = [self.places[piece] for piece in pieces]
            at = [firsts[place.block] + place.slot for place in places]
            leaf[at], start[at] = number, offsets([place.elements for place in places])[:-1]
        in_root = load_keys(root)
        rows = [narrow(look_up(in_root, load_keys(file)) + 1) for file in leaves]
        return Manifest(
            root=root.name,
            leaves=[file.name for file in leaves],
            blocks=signature(self._refs),
            first_pieces={block.name: first for block, first in firsts.items()},
            keys=keys,
            leaf=leaf,
            start=start,
            first_rows=offsets(list(map(len, rows))),
            root_rows=np.concatenate(rows),
        )
