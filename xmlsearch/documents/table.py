"""The documents of a block as a flat table.

Elements are numbered in document order, so an element's descendants follow it without a gap.
Attributes are numbered after all the elements, in the same order. Both are *nodes*.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import Ints
from xmlsearch.strings import Strings


class Flag:
    """The bits of a node's flags."""

    OWN_TEXT = np.uint8(1)  # has text directly in it
    IN_RUNNING_TEXT = np.uint8(2)  # an ancestor within its record has
    TEXTLESS = np.uint8(4)  # has no text anywhere in it; true of every attribute
    CONTAINER = np.uint8(8)  # holds records
    REPEATED = np.uint8(16)  # a container, or its attribute, that began in an earlier piece
    OUTERMOST = np.uint8(32)  # is a root, or directly in a container


class Kind(NamedTuple):
    """What the nodes at one path, in one language, have in common."""

    parent: int  # an earlier kind, or -1
    name: str  # as the file spells it, with any prefix; an attribute's begins with "@"
    language: str
    hidden: bool  # stands in for an internal or excluded element


class Slot(NamedTuple):
    """One piece of a document."""

    name: str
    number: int
    size: int
    withholds: bool  # the original has internal or excluded parts


@dataclass
class Table:
    slots: list[Slot]
    roots: Ints  # per slot; one more ends the last
    kinds: list[Kind]
    text: bytes  # marked text
    values: Strings  # of the attributes; one may be listed more than once

    # Per node.
    parent: Ints  # -1 for a root
    kind: Ints
    flags: Ints
    # Per element.
    opening: Ints  # where its start tag's marker is in the text
    closing: Ints
    ordinal: Ints  # from 1, among the siblings of the same local name
    # Per attribute.
    value: Ints

    # Namespace declarations and reserved attributes: needed to write XML, never searched.
    notes: list[tuple[str, str]]
    note_owner: Ints
    note: Ints
    # The containers that run over several pieces, and their numbers within their document.
    spanning: Ints
    span: Ints
