"""The hits of a search in batches, each field as a list. Python runs once per distinct thing."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from xmlsearch import limits
from xmlsearch.arrays import Ints, among, distinct
from xmlsearch.documents.tagpath import parse_tag_path
from xmlsearch.index import Block
from xmlsearch.index.containers import Place
from xmlsearch.index.fragments import Strings, each_distinct
from xmlsearch.search import Search
from xmlsearch.search.links import element_url
from xmlsearch.search.titles import Titles
from xmlsearch.search.values import Column, Values
from xmlsearch.text.markers import without_markers

_BATCH_BYTES = 2 * limits.MB
_HIT_BYTES = 500  # what a hit's other fields count for
_ELEMENT_BYTES = 60


class Fields(NamedTuple):
    """What every format says of each hit."""

    collection: list[str]
    document: list[str]
    title: list[str]
    path: list[str]
    xpath: list[str]
    url: list[str]


class Batch(NamedTuple):
    block: Block
    nodes: Ints
    fields: Fields
    columns: list[Values]
    spanning: Place | None  # a hit that runs over several pieces is a batch of its own


class Export:
    """Any Refusal is raised at once, before anything is written."""

    def __init__(self, search: Search, columns: Sequence[str] = (), site_root: str = "/") -> None:
        typed = (without_markers(column).strip() for column in columns)
        self.names = list(dict.fromkeys(filter(None, typed)))
        if len(self.names) > limits.EXPORT_COLUMNS:
            raise limits.Refusal(f"An export has at most {limits.EXPORT_COLUMNS} added columns.")
        for name in self.names:
            limits.check_length("A column", name)
        for collection in search.snapshot.collections:
            # A file has no place for a notice, and must not lack hits in silence.
            if collection.rebuilding:
                raise limits.Refusal(
                    f"“{collection.title}” is being reindexed. "
                    "Export again shortly, or choose other collections."
                )
        self.snapshot, self._search, self._site_root = search.snapshot, search, site_root
        self._columns = [Column(search.hits, parse_tag_path(name)) for name in self.names]
        self._chosen = None if search.chosen is None else np.sort(search.chosen)

    def batches(self) -> Iterator[Batch]:
        for at, run, nodes in self._search.hits.by_part():
            block, numbers = self.snapshot.parts[at].block, np.arange(run.start, run.stop)
            if self._chosen is not None:
                kept = among(numbers, self._chosen)
                numbers, nodes = numbers[kept], nodes[kept]
            holders = block.holders(nodes)
            order = holders.argsort(kind="stable")
            numbers, nodes = numbers[order], nodes[order]
            is_spanning = among(nodes, np.sort(block.spanning))
            weights = _weights(block, nodes) + sum(each.sizes(numbers) for each in self._columns)
            # A spanning hit, and the hit after it, each start a batch.
            weights += _BATCH_BYTES * (is_spanning | np.roll(is_spanning, 1))
            cuts = np.diff(weights.cumsum() // _BATCH_BYTES).nonzero()[0] + 1
            for some in np.split(np.arange(len(nodes)), cuts) if len(nodes) else ():
                own = nodes[some]
                yield Batch(
                    block,
                    own,
                    self._fields(at, own),
                    [column.values(numbers[some]) for column in self._columns],
                    Place(at, int(own[0])) if is_spanning[some[0]] else None,
                )

    def _fields(self, at: int, nodes: Ints) -> Fields:
        part, collection = self.snapshot.parts[at], self.snapshot.owners[at]
        block, request, root = part.block, self._search.request, self._site_root
        title = part.derived(Titles, collection.title_path).title
        record = block.holders(block.records(nodes))
        documents = each_distinct(block.slots_of(nodes), lambda n: block.slots[n].name).tolist()
        xpaths = _xpaths(block, nodes).tolist()
        url = partial(element_url, collection.name, q=request.q, tag=request.tag)
        return Fields(
            [collection.name] * len(nodes),
            documents,
            each_distinct(record, title).tolist(),
            each_distinct(block.kind[nodes], lambda n: "/".join(block.paths[n])).tolist(),
            xpaths,
            [root + each for each in map(url, documents, xpaths, strict=True)],
        )


def _weights(block: Block, nodes: Ints) -> Ints:
    """Roughly the bytes that each node takes to write."""
    holders, is_element = block.holders(nodes), nodes < block.elements
    text = block.closing[holders].astype(np.int64) - block.opening[holders]
    inside = text + _ELEMENT_BYTES * (block.ends(holders) - holders)
    weights: Ints = _HIT_BYTES + inside * is_element + 8 * block.length[nodes].astype(np.int64)
    return weights


def _xpaths(block: Block, nodes: Ints) -> Strings:
    """`Block.xpath` of each node."""

    def step(key: int) -> str:
        name, ordinal = block.paths[key >> 32][-1], key & 0xFFFFFFFF
        return f"/{name}[{ordinal}]" if ordinal else f"/{name}"

    ordinal = block.ordinal.take(nodes, mode="clip") * (nodes < block.elements)
    xpaths = each_distinct(block.kind[nodes].astype(np.int64) << 32 | ordinal, step)
    parents = block.parent[nodes]
    if len(above := distinct(parents[inner := parents >= 0])):
        xpaths[inner] = _xpaths(block, above)[above.searchsorted(parents[inner])] + xpaths[inner]
    return xpaths
