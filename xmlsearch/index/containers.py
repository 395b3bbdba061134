"""A document, or a container in it, as a whole: the pieces that it was cut into, in order."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from xmlsearch.arrays import Ints, distinct
from xmlsearch.documents.table import Flag
from xmlsearch.index.block import Block
from xmlsearch.index.snapshot import Part, Snapshot

_LONGEST_HEADER = 100  # children


class Place(NamedTuple):
    """A part's number in the snapshot, and a node in it."""

    part: int
    node: int


def document_roots(snapshot: Snapshot, collection: str, name: str) -> list[Place]:
    """The root element in each piece of a document; none if there is no such document."""
    found = [
        (part.block.slots[slot].number, Place(at, int(part.block.roots[slot])))
        for at, (part, owner) in enumerate(zip(snapshot.parts, snapshot.owners, strict=True))
        if owner.name == collection
        for slot in part.derived(_slots_by_name).get(name, ())
    ]
    return [place for _, place in sorted(found)]


def _slots_by_name(part: Part) -> dict[str, list[int]]:
    slots: dict[str, list[int]] = {}
    for slot in part.live_slots.nonzero()[0].tolist():
        slots.setdefault(part.block.slots[slot].name, []).append(slot)
    return slots


def pieces(snapshot: Snapshot, place: Place) -> list[Place]:
    """An element in each piece that has some of it. Only containers are in more than one."""
    block = snapshot.parts[place.part].block
    if not block.flags.data[place.node] & Flag.CONTAINER or place.node not in block.spanning:
        return [place]
    return snapshot.derived(_spanning, snapshot.owners[place.part].name)[place]


def continuing(snapshot: Snapshot, part: int) -> Ints:
    """A part's containers that go on in a later piece, ascending."""
    spanning = snapshot.parts[part].live(snapshot.parts[part].block.spanning)
    places = [Place(part, node) for node in sorted(spanning.tolist())]
    return np.array([each.node for each in places if pieces(snapshot, each)[-1] != each], np.int64)


def whole_text(snapshot: Snapshot, element: Place) -> Iterator[str]:
    """`Block.text` of an element that may run over several pieces, a piece at a time."""
    found = [(snapshot.parts[at].block, node) for at, node in pieces(snapshot, element)]
    with_text = [(block, node) for block, node in found if not block.flags[node] & Flag.TEXTLESS]
    for block, node in with_text:
        yield block.text(node)
    for block, node in [] if with_text else found:
        inside = np.array(block.attributes(node, block.end(node)), np.int64)
        if text := " ".join(block.texts(inside[block.flags[inside] & Flag.REPEATED == 0])).strip():
            yield text


def spanning_containers(parts: Iterable[tuple[int, Part]]) -> list[list[Place]]:
    """In these numbered parts of one collection, the pieces of each container that has several."""
    numbered = []
    for at, part in parts:
        block = part.block
        live = part.is_live(block.spanning)
        for node, span in zip(
            block.spanning[live].tolist(), block.file["span"][live].tolist(), strict=True
        ):
            name, number, _, _ = block.slot(node)
            numbered.append((number, (name, span), Place(at, node)))
    found: dict[tuple[str, int], list[Place]] = {}
    for _, container, place in sorted(numbered):
        found.setdefault(container, []).append(place)
    return list(found.values())


def _spanning(snapshot: Snapshot, collection: str) -> dict[Place, list[Place]]:
    parts = [
        (at, p) for at, p in enumerate(snapshot.parts) if snapshot.owners[at].name == collection
    ]
    return {place: places for places in spanning_containers(parts) for place in places}


def children(block: Block, element: int) -> Ints:
    """An element's child elements within one piece."""
    inside = block.parent[element + 1 : block.end(element)]
    return np.flatnonzero(inside == element) + element + 1


def header(snapshot: Snapshot, container: Place) -> list[Place]:
    """The children of a container that come before its entries and describe them all."""
    seen: dict[str, Place] = {}
    for at, node in pieces(snapshot, container):
        block = snapshot.parts[at].block
        for child in children(block, node)[:_LONGEST_HEADER].tolist():
            name = block.path(child)[-1]
            is_entry = name in seen or block.flags.data[child] & Flag.CONTAINER
            seen.setdefault(name, Place(at, child))
            if is_entry:
                return _before(snapshot, list(seen.values()), seen[name])
    leading = list(seen.values())
    return _before(snapshot, leading, leading[-1]) if leading else []


def _before(snapshot: Snapshot, leading: list[Place], entry: Place) -> list[Place]:
    def fields(place: Place) -> set[str]:
        block = snapshot.parts[place.part].block
        kinds = distinct(block.kind[children(block, place.node)])
        return {block.paths[kind][-1] for kind in kinds.tolist()}

    def differs(place: Place) -> bool:
        # One thesis at the head of a list of articles has mostly their fields, and is an entry too.
        own = fields(place)
        return 2 * len(own & usual) <= len(own) + 1

    usual = fields(entry)
    return list(takewhile(differs, leading[: leading.index(entry)]))
