"""A shelf with a neighborhood, built without a database."""

from dataclasses import replace
from itertools import count

from sloc import storage
from sloc.extraction import extract
from sloc.hierarchy import build_interior, build_leaf
from tests.shelf import Shelf, shared_snapshot
from xmlsearch.index import Block
from xmlsearch.neighborhoods.contents import Contents
from xmlsearch.neighborhoods.planning import plan_leaves
from xmlsearch.neighborhoods.words import read_stream
from xmlsearch.search import Request, Search
from xmlsearch.search.suggestions import suggest, widen


class Library(Shelf):
    def __init__(self, folder, name="c", **options):
        folder = folder / name
        folder.mkdir()
        super().__init__(folder, **options)
        self.folder, self.name, self.manifest, self.files = folder, name, None, count()

    def contents(self):
        ids = count()
        return Contents({ref: [next(ids) for _ in Block(ref.path).slots] for ref in self.refs})

    def stream(self):
        return read_stream([place[:2] for place in self.contents().places.values()])

    def concepts(self):
        return set(extract(self.stream()).concepts.texts.tolist())

    def build(self):
        contents = self.contents()
        plans = plan_leaves("", {piece: at.size for piece, at in contents.places.items()}, [])
        leaves = [
            build_leaf(read_stream([contents.places[piece][:2] for piece in plan.members]))
            for plan in plans
        ]
        self.root = build_interior(leaves)
        files = {self._save(leaf): plan.members for leaf, plan in zip(leaves, plans, strict=True)}
        self.manifest = self.folder / f"{next(self.files)}.manifest"
        storage.save(self.manifest, contents.manifest(self._save(self.root), files))
        return self

    def _save(self, value):
        value.save(path := self.folder / f"{next(self.files)}.sloc")
        return path

    @property
    def index(self):
        plain = super().snapshot.collections[0]
        return replace(plain, name=self.name, neighborhood=self.manifest)

    @property
    def snapshot(self):
        return shared_snapshot((self.index,))

    def total(self, q, tag=""):
        return Search(self.snapshot, Request(q, tag)).total

    def suggest(self, q, tag="", **options):
        found = Search(self.snapshot, Request(q, tag))
        return suggest(found.hits, q, found.parsed, **options)

    def widen(self, q, tag=""):
        found = Search(self.snapshot, Request(q, tag))
        return widen(found.hits, q, found.parsed)
