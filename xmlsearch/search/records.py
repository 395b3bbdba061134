"""The records of one block. A record is an outermost element that is no container."""

from xmlsearch.arrays import Ints
from xmlsearch.documents.table import Flag
from xmlsearch.index import Block, Part
from xmlsearch.index.finding import records
from xmlsearch.index.forests import OneBlock

_CONTAINER = int(Flag.CONTAINER)


def all_records(block: Block) -> Ints:
    """Ascending, the masked and the hidden too."""
    is_container = block.flags[: block.elements] & Flag.CONTAINER != 0
    parent = block.parent[: block.elements]
    return (~is_container & ((parent < 0) | is_container[parent])).nonzero()[0]


def records_of(part: Part, nodes: Ints) -> Ints:
    """Each node's record. A container, or an attribute of one, is its own."""
    return records(OneBlock(part, 0), nodes)


def record_among(block: Block, elements: list[int]) -> int:
    """The record in a chain of elements from the root; if there is none, the last container."""
    flags = block.flags.data
    for node in elements:
        if not flags[node] & _CONTAINER:
            break
    return node
