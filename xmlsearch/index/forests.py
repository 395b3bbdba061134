"""What a query is evaluated on: one block or, when a candidate runs over several, those together.

Only the containers of a file larger than a block do that, so the second case is rare.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import numpy as np

from xmlsearch.arrays import NO_INTS, Ints, among, distinct, firsts, ranges
from xmlsearch.documents.table import Flag
from xmlsearch.documents.tagpath import TagPath
from xmlsearch.index.containers import spanning_containers
from xmlsearch.index.selection import Selection, select
from xmlsearch.index.sites import Rows, Sites
from xmlsearch.index.snapshot import Part, Snapshot
from xmlsearch.index.spans import Found
from xmlsearch.query.tree import Query, Range, Scope, Text, walk

_PART_BITS = 32
_LOCAL = (1 << _PART_BITS) - 1


class Candidates(Protocol):
    """See `selection.Selection`."""

    is_empty: bool
    nests: bool
    count: int

    def nodes(self) -> Ints: ...
    def levels(self, nodes: Ints) -> Ints: ...
    def lift(self, nodes: Ints) -> tuple[Ints, Ints]: ...
    def in_range(self, limits: Range) -> Ints: ...


class OneBlock:
    def __init__(self, part: Part, number: int) -> None:
        self.part, self.block, self.number = part, part.block, number
        self.node_bits = len(part.block.parent).bit_length()
        self._found: dict[tuple[Text, TagPath | None], Found] = {}
        self._selections: dict[TagPath | None, Selection] = {}

    @property
    def members(self) -> list[OneBlock]:
        return [self]

    def select(self, tag: TagPath | None) -> Selection:
        found = self._selections.get(tag)
        if found is None:
            found = self._selections[tag] = select(self.part, tag)
        return found

    def find(self, text: Text, tag: TagPath | None) -> Found:
        """Words already found are not looked up again."""
        found = self._found.get((text, tag))
        if found is None:
            found = self._found[text, tag] = Found(self.block, text, self.select(tag).reach)
        return found

    def own(self, sites: Sites, nodes: Ints) -> Ints:
        """Nodes of the sites' block as this forest's."""
        return nodes

    def live(self, nodes: Ints) -> Ints:
        return self.part.live(nodes)

    def counter(self, nodes: Ints) -> Callable[[Sites], Ints]:
        rows = Rows(self.block, nodes)
        return lambda sites: sites.count_in(rows)

    def parents(self, nodes: Ints) -> Ints:
        return self.block.parent.take(nodes).astype(np.int64)

    def flags(self, nodes: Ints) -> Ints:
        return self.block.flags.take(nodes)

    def records(self, nodes: Ints) -> Ints:
        return self.block.records(nodes)

    def places(self, nodes: Ints) -> Ints:
        """Numbers by which what lies in an element directly follows it; -1 if there are none."""
        return self.block.holders(nodes)

    def split(self, nodes: Ints) -> list[tuple[OneBlock, Ints]]:
        """Ascending nodes by block, as that block's own."""
        return [(self, nodes)]

    def pieces(self, hits: list[tuple[OneBlock, Ints]]) -> Iterator[tuple[OneBlock, Ints, Ints]]:
        return ((self, nodes, np.arange(len(nodes))) for _, nodes in hits)


class Stitched:
    """Several blocks as one tree, in which a spanning container is its first piece's element.

    Nodes carry their block's index in their high bits.
    """

    def __init__(self, members: list[OneBlock]) -> None:
        self.members = members
        self.node_bits = _PART_BITS + len(members).bit_length()
        self._index = {member.block: index for index, member in enumerate(members)}
        whole = {
            piece.part << _PART_BITS | piece.node: pieces[0].part << _PART_BITS | pieces[0].node
            for pieces in spanning_containers(enumerate(member.part for member in members))
            for piece in pieces
        }
        self._pieces = np.array(sorted(whole), np.int64)
        self._wholes = np.array([whole[node] for node in sorted(whole)], np.int64)

    def whole(self, index: int, nodes: Ints) -> Ints:
        """A block's own nodes as this tree's; -1 stays."""
        nodes = np.where(nodes < 0, -1, nodes.astype(np.int64) | index << _PART_BITS)
        is_piece = among(nodes, self._pieces)
        nodes[is_piece] = self._wholes[self._pieces.searchsorted(nodes[is_piece])]
        return nodes

    def each(self, items: Ints, answer: Callable[[int, Ints], Ints]) -> Ints:
        """Puts together the answers of each block for its own nodes."""
        answers, blocks = np.empty(len(items), np.int64), items >> _PART_BITS
        for index in distinct(blocks).tolist():
            own = (blocks == index).nonzero()[0]
            answers[own] = answer(index, items[own] & _LOCAL)
        return answers

    def select(self, tag: TagPath | None) -> Candidates:
        return _StitchedCandidates(self, [member.select(tag) for member in self.members])

    def own(self, sites: Sites, nodes: Ints) -> Ints:
        return self.whole(self._index[sites.block], nodes)

    def live(self, nodes: Ints) -> Ints:
        return nodes[self.each(nodes, lambda at, own: self.members[at].part.is_live(own)) > 0]

    def _with_all_pieces(self, nodes: Ints) -> tuple[Ints, Ints]:
        """The nodes and their later pieces, and which of the nodes each is."""
        later = (self._pieces != self._wholes).nonzero()[0]
        later = later[self._wholes[later].argsort(kind="stable")]
        first, after = (self._wholes[later].searchsorted(nodes, side) for side in ("left", "right"))
        row, sizes = np.arange(len(nodes)), after - first
        pieces = self._pieces[later[ranges(first, sizes)]]
        return np.concatenate([row, row.repeat(sizes)]), np.concatenate([nodes, pieces])

    def pieces(self, hits: list[tuple[OneBlock, Ints]]) -> Iterator[tuple[OneBlock, Ints, Ints]]:
        """For each block, its pieces of these nodes, ascending, and which node each is of."""
        nodes = [self.whole(self._index[member.block], own) for member, own in hits]
        row, pieces = self._with_all_pieces(np.concatenate(nodes))
        order, first = pieces.argsort(), 0
        for member, own in self.split(pieces[order]):
            yield member, own, row[order[first : first + len(own)]]
            first += len(own)

    def counter(self, nodes: Ints) -> Callable[[Sites], Ints]:
        """What a spanning container holds is the sum over its pieces."""
        row, pieces = self._with_all_pieces(nodes)
        textless = (self.flags(nodes) & Flag.TEXTLESS != 0)[row]

        def count(sites: Sites) -> Ints:
            here = (pieces >> _PART_BITS == self._index[sites.block]).nonzero()[0]
            counts = sites.count_in(Rows(sites.block, pieces[here] & _LOCAL, textless[here]))
            return np.bincount(row[here], counts, len(nodes)).astype(np.int64)

        return count

    def parents(self, nodes: Ints) -> Ints:
        return self.each(nodes, lambda at, own: self.whole(at, self.members[at].parents(own)))

    def flags(self, nodes: Ints) -> Ints:
        def of(some: Ints) -> Ints:
            return self.each(some, lambda at, own: self.members[at].flags(own)).astype(np.uint8)

        flags = of(nodes)
        with_text = distinct(self._wholes[of(self._pieces) & Flag.TEXTLESS == 0])
        flags[among(nodes, with_text)] &= ~Flag.TEXTLESS
        return flags

    def records(self, nodes: Ints) -> Ints:
        return self.each(nodes, lambda at, own: self.whole(at, self.members[at].records(own)))

    def places(self, nodes: Ints) -> Ints:
        return np.full(len(nodes), -1)

    def split(self, nodes: Ints) -> list[tuple[OneBlock, Ints]]:
        cuts = nodes.searchsorted(np.arange(1, len(self.members)) << _PART_BITS)
        return list(zip(self.members, np.split(nodes & _LOCAL, cuts), strict=True))

    def to_fullest_pieces(self, nodes: Ints, found: list[Sites]) -> Ints:
        """Shows each spanning hit by the piece that has the most of what was sought."""
        counts = np.zeros(len(self._pieces), np.int64)
        for sites in found:
            here = self._pieces >> _PART_BITS == self._index[sites.block]
            counts[here] += sites.count_in(Rows(sites.block, self._pieces[here] & _LOCAL))
        order = np.lexsort((self._pieces != self._wholes, -counts, self._wholes))
        fullest = order[firsts(self._wholes[order])]
        shown = self._pieces[fullest][among(self._wholes[fullest], nodes)]
        return np.sort(np.concatenate([nodes[~among(nodes, self._pieces)], shown]))


class _StitchedCandidates:
    def __init__(self, forest: Stitched, members: Sequence[Candidates]) -> None:
        self._forest, self._members = forest, members
        self.is_empty = all(member.is_empty for member in members)
        self.nests = any(member.nests for member in members)
        self.count = sum(member.count for member in members)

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


type Forest = OneBlock | Stitched


def forests(snapshot: Snapshot, query: Query, tag: TagPath | None) -> list[Forest]:
    """The snapshot's blocks, stitched per collection where a tag that is asked for spans blocks."""
    blocks = [OneBlock(part, number) for number, part in enumerate(snapshot.parts)]
    large = [block for block in blocks if len(block.block.spanning)]
    if not large:
        return list(blocks)
    tags = [tag, *(part.tag for part in walk(query) if isinstance(part, Scope))]
    spanned = {
        snapshot.owners[block.number].name
        for block in large
        if any(block.select(each).spans_blocks for each in tags)
    }
    found: list[Forest] = []
    stitched: dict[str, list[OneBlock]] = {}
    for block, collection in zip(blocks, snapshot.owners, strict=True):
        if collection.name in spanned and len(block.block.spanning):
            stitched.setdefault(collection.name, []).append(block)
        else:
            found.append(block)
    return found + [Stitched(members) for members in stitched.values()]
