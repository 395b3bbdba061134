"""What a query is evaluated on: one block or, when a candidate runs over several, those together.

Only the containers of a file larger than a block do that, so the second case is rare.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from xmlsearch.arrays import NO_INTS, Ints, among, distinct
from xmlsearch.documents.table import Flag
from xmlsearch.documents.tagpath import TagPath
from xmlsearch.index import spans
from xmlsearch.index.occurrences import Occurrences, Trait, concatenate
from xmlsearch.index.selection import select
from xmlsearch.index.snapshot import Part, Snapshot
from xmlsearch.query.tree import Range, Text

_PART_BITS = 32
_LOCAL = (1 << _PART_BITS) - 1


class Candidates(Protocol):
    """See `selection.Selection`."""

    is_empty: bool
    nests: bool
    takes_values: bool

    def nodes(self) -> Ints: ...
    def levels(self, nodes: Ints) -> Ints: ...
    def lift(self, nodes: Ints) -> tuple[Ints, Ints]: ...
    def in_range(self, limits: Range) -> Ints: ...


class OneBlock:
    def __init__(self, part: Part, number: int) -> None:
        self.part, self.block, self.number = part, part.block, number

    def select(self, tag: TagPath | None) -> Candidates:
        return select(self.part, tag)

    def find(self, text: Text, in_values: bool) -> Occurrences:
        found = spans.find(self.block, text, in_values=in_values)
        return found.take(self.part.is_live(found.node)) if self.part.ref.masked else found

    def parents(self, nodes: Ints) -> Ints:
        return self.block.parent.take(nodes).astype(np.int64)

    def flags(self, nodes: Ints) -> Ints:
        return self.block.flags.take(nodes)

    def lengths(self, nodes: Ints) -> Ints:
        return self.block.length.take(nodes)

    def owners(self, positions: Ints) -> Ints:
        return self.block.stream.owners(positions)

    def split(self, nodes: Ints) -> list[tuple[int, Ints]]:
        """Ascending nodes as the numbers of their parts in the snapshot, and their nodes there."""
        return [(self.number, nodes)]

    def localize(self, node: int, found: Occurrences) -> tuple[int, int, Occurrences]:
        """A part and a node in it from which to show a hit, and the hit's occurrences there."""
        return self.number, node, found


class Stitched:
    """Several blocks as one tree, in which a spanning container is its first piece's element.

    Nodes and positions carry their block's index in their high bits.
    """

    def __init__(self, members: list[OneBlock]) -> None:
        self._members = members
        pieces = []
        for index, member in enumerate(members):
            block = member.block
            for node, span in zip(
                block.spanning.tolist(), block.file["span"].tolist(), strict=True
            ):
                slot = int(block.slots_of(np.array([node]))[0])
                if member.part.live_slots[slot]:
                    name, number, _, _ = block.slots[slot]
                    pieces.append((number, (name, span), index << _PART_BITS | node))
        first: dict[tuple[str, int], int] = {}
        whole = {node: first.setdefault(key, node) for _, key, node in sorted(pieces)}
        self._pieces = np.array(sorted(whole), np.int64)
        self._wholes = np.array([whole[node] for node in sorted(whole)], np.int64)

    def whole(self, index: int, nodes: Ints) -> Ints:
        """A block's own nodes as this tree's; -1 stays."""
        nodes = np.where(nodes < 0, -1, nodes.astype(np.int64) | index << _PART_BITS)
        is_piece = among(nodes, self._pieces)
        nodes[is_piece] = self._wholes[self._pieces.searchsorted(nodes[is_piece])]
        return nodes

    def each(self, items: Ints, answer: Callable[[int, Ints], Ints]) -> Ints:
        """Puts together the answers of each block for its own nodes or positions."""
        answers, blocks = np.empty(len(items), np.int64), items >> _PART_BITS
        for index in distinct(blocks).tolist():
            own = (blocks == index).nonzero()[0]
            answers[own] = answer(index, items[own] & _LOCAL)
        return answers

    def select(self, tag: TagPath | None) -> Candidates:
        return _StitchedCandidates(self, [member.select(tag) for member in self._members])

    def find(self, text: Text, in_values: bool) -> Occurrences:
        parts = []
        for index, member in enumerate(self._members):
            found, base = member.find(text, in_values), index << _PART_BITS
            node = self.whole(index, found.node)
            parts.append(found._replace(node=node, start=found.start + base, end=found.end + base))
        return concatenate(parts)

    def parents(self, nodes: Ints) -> Ints:
        return self.each(nodes, lambda at, own: self.whole(at, self._members[at].parents(own)))

    def flags(self, nodes: Ints) -> Ints:
        def of(some: Ints) -> Ints:
            return self.each(some, lambda at, own: self._members[at].flags(own)).astype(np.uint8)

        flags = of(nodes)
        with_text = distinct(self._wholes[of(self._pieces) & Flag.TEXTLESS == 0])
        flags[among(nodes, with_text)] &= ~Flag.TEXTLESS
        return flags

    def lengths(self, nodes: Ints) -> Ints:
        return self.each(nodes, lambda at, own: self._members[at].lengths(own))

    def owners(self, positions: Ints) -> Ints:
        return self.each(positions, lambda at, own: self.whole(at, self._members[at].owners(own)))

    def split(self, nodes: Ints) -> list[tuple[int, Ints]]:
        cuts = nodes.searchsorted(np.arange(1, len(self._members)) << _PART_BITS)
        pairs = zip(self._members, np.split(nodes & _LOCAL, cuts), strict=True)
        return [(member.number, own) for member, own in pairs]

    def localize(self, node: int, found: Occurrences) -> tuple[int, int, Occurrences]:
        found = found.take(found.traits & Trait.PLACELESS == 0)
        index, local = node >> _PART_BITS, node & _LOCAL
        for start in found.start[:1].tolist():
            member = self._members[start >> _PART_BITS]
            if start & _LOCAL < member.block.stream.text_size:
                owner = int(member.owners(np.array([start & _LOCAL]))[0])
                chain = np.array(member.block.ancestors(owner))
                index = start >> _PART_BITS
                local = int(chain[self.whole(index, chain) == node][0])
        found = found.take(found.start >> _PART_BITS == index)
        found = found._replace(start=found.start & _LOCAL, end=found.end & _LOCAL)
        return self._members[index].number, local, found


class _StitchedCandidates:
    def __init__(self, forest: Stitched, members: list[Candidates]) -> None:
        self._forest, self._members = forest, members
        self.is_empty = all(member.is_empty for member in members)
        self.nests = any(member.nests for member in members)
        self.takes_values = any(member.takes_values for member in members)

    def _gather(self, ask: Callable[[Candidates], Ints]) -> Ints:
        answers = [self._forest.whole(at, ask(member)) for at, member in enumerate(self._members)]
        return distinct(np.concatenate([NO_INTS, *answers]))

    def nodes(self) -> Ints:
        return self._gather(lambda member: member.nodes())

    def in_range(self, limits: Range) -> Ints:
        return self._gather(lambda member: member.in_range(limits))

    def levels(self, nodes: Ints) -> Ints:
        return self._forest.each(nodes, lambda at, own: self._members[at].levels(own))

    def lift(self, nodes: Ints) -> tuple[Ints, Ints]:
        def lifted(index: int, own: Ints) -> Ints:
            answers = np.full(len(own), -1)
            kept, found = self._members[index].lift(own)
            answers[kept] = self._forest.whole(index, found)
            return answers

        found = self._forest.each(nodes, lifted)
        kept = (found >= 0).nonzero()[0]
        return kept, found[kept]


Forest = OneBlock | Stitched


def forests(snapshot: Snapshot, tags: list[TagPath | None]) -> list[Forest]:
    """The snapshot's blocks, stitched per collection where one of the tags spans blocks."""
    blocks = [OneBlock(part, number) for number, part in enumerate(snapshot.parts)]
    large = [block for block in blocks if len(block.block.spanning)]
    spanned = {
        snapshot.owners[block.number].name
        for block in large
        if any(select(block.part, tag).spans_blocks for tag in tags)
    }
    found: list[Forest] = []
    stitched: dict[str, list[OneBlock]] = {}
    for block, collection in zip(blocks, snapshot.owners, strict=True):
        if collection.name in spanned and len(block.block.spanning):
            stitched.setdefault(collection.name, []).append(block)
        else:
            found.append(block)
    return found + [Stitched(members) for members in stitched.values()]
