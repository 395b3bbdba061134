"""A collection made with the engine alone, for tests that need no database."""

import io
from functools import lru_cache
from itertools import count

from xmlsearch.documents import ReadOptions, read_pieces
from xmlsearch.index import (
    Block,
    BlockRef,
    CollectionIndex,
    Snapshot,
    build_block,
    merge_blocks,
)
from xmlsearch.search import Request, Search, search

shared_snapshot = lru_cache(4)(Snapshot)


def pieces_of(xml, name="a.xml", companions=None, **options):
    data = xml.encode() if isinstance(xml, str) else xml
    found = {key: text.encode() for key, text in (companions or {}).items()}
    return list(read_pieces(io.BytesIO(data), name, ReadOptions(**options), found.get))


class Shelf:
    def __init__(self, folder, title_path="", **options):
        self.paths = (folder / f"{number}.block" for number in count())
        self.options = options
        self.title_path = title_path
        self.refs = []

    def add(self, files, pieces_per_block=1000):
        files = {"a.xml": files} if isinstance(files, str) else files
        self.delete(*files)
        pieces = [p for name, xml in files.items() for p in pieces_of(xml, name, **self.options)]
        for at in range(0, len(pieces), pieces_per_block):
            path = next(self.paths)
            build_block(path, pieces[at : at + pieces_per_block], ReadOptions(**self.options))
            self.refs.append(BlockRef(path))
        return self

    def delete(self, *names):
        def slots(ref):
            return {slot for slot, name in enumerate(Block(ref.path).documents) if name in names}

        refs = [BlockRef(ref.path, ref.masked | slots(ref)) for ref in self.refs]
        self.refs = [ref for ref in refs if len(ref.masked) < len(Block(ref.path).documents)]

    def merge(self, refs=None):
        refs = list(refs or self.refs)
        path = next(self.paths)
        merge_blocks(path, refs)
        self.refs = [ref for ref in self.refs if ref not in refs] + [BlockRef(path)]

    @property
    def snapshot(self):
        index = CollectionIndex("c", "C", tuple(self.refs), title_path=self.title_path)
        return shared_snapshot((index,))

    def search(self, q="", tag="", **more):
        return search(self.snapshot, Request(q, tag, **more))

    def hits(self, q="", tag=""):
        """Every hit, best first."""
        found = Search(self.snapshot, Request(q, tag))
        return found.show(found.page(0, found.total))

    def texts(self, q="", tag=""):
        return sorted(hit.snippet for hit in self.hits(q, tag))

    def marked(self, q="", tag=""):
        return [hit.snippet[a:b] for hit in self.hits(q, tag) for a, b in hit.marks]
