"""From a document's name and an XPath to a node, its record, and the records beside that."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xmlsearch.arrays import Ints
from xmlsearch.documents.table import Flag
from xmlsearch.index import Block, Snapshot
from xmlsearch.index.containers import Place, children, document_roots, header, pieces
from xmlsearch.search.records import record_among
from xmlsearch.search.titles import Titles

_STEP = re.compile(r"([^/\[\]]+)(?:\[([0-9]{1,10})\])?")


class NotFound(LookupError):
    """There is no such document or element, or the reader may not know that there is."""


@dataclass(frozen=True)
class Location:
    """An element or attribute. One that runs over several pieces is named by its first."""

    snapshot: Snapshot
    place: Place

    @property
    def block(self) -> Block:
        return self.snapshot.parts[self.place.part].block

    @property
    def xpath(self) -> str:
        return self.block.xpath(self.place.node)

    @property
    def path(self) -> tuple[str, ...]:
        return self.block.path(self.place.node)

    @property
    def is_visible(self) -> bool:
        return bool(self.block.kind_visible[self.block.kind[self.place.node]])

    @property
    def is_list(self) -> bool:
        return bool(self.block.flags[self.place.node] & Flag.CONTAINER)

    @property
    def title(self) -> str:
        title_path = self.snapshot.owners[self.place.part].title_path
        titles = self.snapshot.parts[self.place.part].derived(Titles, title_path)
        if not self.is_list:
            return titles.title(self.place.node)
        if self.block.parent[self.place.node] < 0:
            return self.block.slot(self.place.node).name
        for place in header(self.snapshot, self.place)[:1]:
            if not self.snapshot.parts[place.part].block.flags[place.node] & Flag.TEXTLESS:
                return Location(self.snapshot, place).title
        ordinal = self.block.ordinal[self.place.node]
        return self.path[-1] + (f" {ordinal}" if ordinal > 1 else "")

    @cached_property
    def pieces(self) -> list[Place]:
        return pieces(self.snapshot, self.place)

    @cached_property
    def record(self) -> Location:
        """What is shown for it: its record or, for a list of records, that list."""
        block = self.block
        steps = [node for node in block.ancestors(self.place.node) if node < block.elements]
        return self._at(Place(self.place.part, record_among(block, steps)))

    @property
    def ancestors(self) -> list[Location]:
        """From the root down to its parent."""
        above = self.block.ancestors(self.place.node)[:-1]
        return [self._at(Place(self.place.part, node)) for node in above]

    def beside(self, step: int) -> Location | None:
        """The next visible sibling element or, with -1, the one before."""
        parent = int(self.block.parent[self.place.node])
        if parent < 0:
            return None
        edge = self.pieces[::step][-1]
        holder = Place(edge.part, int(self.snapshot.parts[edge.part].block.parent[edge.node]))
        holders = pieces(self.snapshot, holder)[::step]
        for each in holders[holders.index(holder) :]:
            block = self.snapshot.parts[each.part].block
            for node in _siblings(block, each.node, edge.node if each == holder else None, step):
                if block.kind_visible[block.kind[node]]:
                    return self._at(Place(each.part, node))
        return None

    def entries(self, offset: int, limit: int) -> tuple[int, list[Location]]:
        """How many visible child elements it has, and some of them."""
        total, found = 0, []
        for at, node in self.pieces:
            block = self.snapshot.parts[at].block
            own = children(block, node)
            own = own[block.kind_visible[block.kind[own]] & (block.flags[own] & Flag.REPEATED == 0)]
            wanted = own[max(offset - total, 0) : max(offset + limit - total, 0)]
            found += [self._at(Place(at, child)) for child in wanted.tolist()]
            total += len(own)
        return total, found

    def _at(self, place: Place) -> Location:
        return Location(self.snapshot, pieces(self.snapshot, place)[0])


def _siblings(block: Block, parent: int, start: int | None, step: int) -> Iterator[int]:
    """A parent's children after or before one of them, nearest first; with None, all of them."""
    if step > 0:
        node = parent + 1 if start is None else block.end(start)
        while node < block.elements and block.parent[node] == parent:
            yield node
            node = block.end(node)
        return
    node = (block.end(parent) if start is None else start) - 1
    while node > parent:
        if block.parent[node] == parent:
            yield node
            node -= 1
        else:
            node = int(block.parent[node])


def locate(
    snapshot: Snapshot, collection: str, document: str, xpath: str = "", *, staff: bool = False
) -> Location:
    """With no XPath, the document's root. Only staff find the stand-ins of hidden elements."""
    roots = document_roots(snapshot, collection, document)
    if not roots:
        raise NotFound(f"There is no file named “{document}” in this collection.")
    found: Location | None = Location(snapshot, roots[0])
    for depth, spelt in enumerate(xpath.strip("/").split("/") if xpath else []):
        step = _STEP.fullmatch(spelt)
        name, ordinal = (step[1], int(step[2] or 1)) if step else ("", 0)
        if found and depth:
            found = _child(found, name, ordinal)
            found = found if found and (staff or found.is_visible) else None
        elif found and (found.path, ordinal) != ((name,), 1):
            found = None
    if not found:
        raise NotFound(f"“{document}” has nothing at {xpath}. The file may have been replaced.")
    return found


def _child(parent: Location, name: str, ordinal: int) -> Location | None:
    """Looks in few of a long list's pieces, since ordinals rise from one to the next."""
    snapshot, block, node = parent.snapshot, parent.block, parent.place.node
    if node >= block.elements:
        return None
    if name.startswith("@"):
        named = (each for each in block.attributes(node) if block.path(each)[-1] == name)
        return next((Location(snapshot, Place(parent.place.part, each)) for each in named), None)
    left = parent.pieces
    while left:
        middle = len(left) // 2
        at, holder = left[middle]
        block = snapshot.parts[at].block
        own = _named_children(block, holder, name)
        if not len(own):
            left = left[:middle] + left[middle + 1 :]
        elif (index := ordinal - int(block.ordinal[own[0]])) < 0:
            left = left[:middle]
        elif index >= len(own):
            left = left[middle + 1 :]
        else:
            return Location(snapshot, pieces(snapshot, Place(at, int(own[index])))[0])
    return None


def _named_children(block: Block, parent: int, name: str) -> Ints:
    own = children(block, parent)
    kinds = np.flatnonzero(block.kind_parent == block.kind[parent]).tolist()
    return own[np.isin(block.kind[own], [kind for kind in kinds if block.paths[kind][-1] == name])]
