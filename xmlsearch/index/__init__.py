"""Blocks on disk, and the arithmetic that answers a query from them.

A block is one file that never changes: a table of nodes, their text, and a Whoosh segment that
maps keywords and tags to positions. A snapshot is a set of blocks, less their masked documents.
Node numbers and positions mean something inside one block only. An element's number counted from
the root of its piece survives merging, and is all that is stored elsewhere.
"""

from xmlsearch.index.block import Block
from xmlsearch.index.blockfile import FORMAT_VERSION, DamagedBlock
from xmlsearch.index.building import build_block
from xmlsearch.index.merging import merge_blocks
from xmlsearch.index.snapshot import BlockRef, CollectionIndex, Part, Snapshot

__all__ = [
    "FORMAT_VERSION",
    "Block",
    "BlockRef",
    "CollectionIndex",
    "DamagedBlock",
    "Part",
    "Snapshot",
    "build_block",
    "merge_blocks",
]
