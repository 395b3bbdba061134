"""The pieces that a collection holds at one moment, under names that outlast its blocks."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xmlsearch import index
from xmlsearch.arrays import offsets
from xmlsearch.neighborhoods.words import text_lengths
from xmlsearch.search.suggestions.published import Manifest, piece_keys, signature


class Place(NamedTuple):
    block: index.Block
    slot: int
    size: int  # of its XML
    length: int  # of its text


class Contents:
    def __init__(self, blocks: Mapping[index.BlockRef, Sequence[int]]) -> None:
        """`blocks` has the id of the document in each slot."""
        self._refs = list(blocks)
        self.places: dict[str, Place] = {}
        for ref, documents in blocks.items():
            block = index.Block(ref.path)
            pieces = zip(documents, block.slots, text_lengths(block).tolist(), strict=True)
            for slot, (document, piece, length) in enumerate(pieces):
                if slot not in ref.masked:
                    place = Place(block, slot, piece.size, length)
                    self.places[f"{document}.{piece.number}.{length}"] = place

    def manifest(self, root: str, leaves: dict[str, list[str]]) -> Manifest:
        """`leaves` has the pieces of each leaf's file."""
        places = [[self.places[piece] for piece in pieces] for pieces in leaves.values()]
        keys = np.concatenate([piece_keys(at.block, [at.slot]) for leaf in places for at in leaf])
        numbers = np.repeat(np.arange(len(places)), list(map(len, places)))
        starts = np.concatenate([offsets([at.length for at in leaf])[:-1] for leaf in places])
        order = keys.argsort()
        blocks = signature(self._refs)
        return Manifest(root, list(leaves), blocks, keys[order], numbers[order], starts[order])
