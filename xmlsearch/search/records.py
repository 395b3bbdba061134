"""The records of one block. A record is an outermost element that is no container."""

import numpy as np

from xmlsearch.arrays import Ints
from xmlsearch.documents.table import Flag
from xmlsearch.index import Block

_CONTAINER = int(Flag.CONTAINER)


def all_records(block: Block) -> Ints:
    """Ascending, the masked and the hidden too."""
    return block.outermost[block.flags[block.outermost] & Flag.CONTAINER == 0].astype(np.int64)


def record_among(block: Block, elements: list[int]) -> int:
    """The record in a chain of elements from the root; if there is none, the last container."""
    flags = block.flags.data
    for node in elements:
        if not flags[node] & _CONTAINER:
            break
    return node
