"""Gives a block's elements back as tags and text, for reading and for export."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from xmlsearch.documents.names import ESCAPED, HIDDEN, RESERVED, local_name
from xmlsearch.index.block import Block
from xmlsearch.text.markers import ANY_MARKER


class Start(NamedTuple):
    element: int
    name: str  # with its prefix, if it has one
    attributes: list[tuple[str, str]]  # as in the file, namespace declarations included
    hidden: str | None  # for the stand-in of an internal or excluded element, its XML: staff only
    escaped: str | None  # where the text was escaped HTML, that HTML


class Text(NamedTuple):
    offset: int  # in the block's marked text
    text: bytes


class End(NamedTuple):
    element: int
    name: str


def notes(block: Block, element: int) -> dict[str, str]:
    """An element's namespace declarations and reserved attributes."""
    owners, numbers = block.note_owner.data, block.note.data
    first = bisect_left(owners, element)
    return dict(block.notes[n] for n in numbers[first : bisect_left(owners, element + 1, first)])


def namespaces(block: Block, element: int) -> dict[str, str]:
    """The declarations in force at an element, which a fragment needs to parse on its own."""
    declared = (pair for step in block.ancestors(element) for pair in notes(block, step).items())
    return {name: uri for name, uri in declared if not name.startswith(RESERVED)}


def events(block: Block, element: int) -> Iterator[Start | Text | End]:
    """The element's start tags, texts and end tags, in order."""
    opening, closing, parent, kind = (
        column.data for column in (block.opening, block.closing, block.parent, block.kind)
    )
    kinds, offset = block.kinds, opening[element]
    attribute, nodes = block.attributes(element).start, len(parent)
    owners = block.note_owner.data
    noted = set(owners[bisect_left(owners, element) : bisect_left(owners, block.end(element))])
    open_elements: list[int] = []
    for text in ANY_MARKER.split(block.marked_text.read(offset, closing[element] + 1))[1:]:
        if open_elements and closing[open_elements[-1]] == offset:
            closed = open_elements.pop()
            yield End(closed, kinds[kind[closed]].name)
        else:
            attributes = []
            while attribute < nodes and parent[attribute] == element:
                attributes.append(
                    (kinds[kind[attribute]].name[1:], block.attribute_value(attribute))
                )
                attribute += 1
            start = Start(element, kinds[kind[element]].name, attributes, None, None)
            yield _with_notes(start, notes(block, element)) if element in noted else start
            open_elements.append(element)
            element += 1
        if text:
            yield Text(offset + 1, text)
        offset += len(text) + 1


def _with_notes(start: Start, noted: dict[str, str]) -> Start:
    declarations = [pair for pair in noted.items() if not pair[0].startswith(RESERVED)]
    attributes = [
        (name, noted.get(f"{ESCAPED}-{local_name(name)}", value))
        for name, value in start.attributes
    ]
    return start._replace(
        attributes=declarations + attributes, hidden=noted.get(HIDDEN), escaped=noted.get(ESCAPED)
    )
