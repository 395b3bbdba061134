"""The nodes that one reader may look at, and their regions as topics."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from sloc import storage
from sloc.arrays import Ints
from sloc.drawing import Diagram, arc_diagram
from sloc.neighborhood import Neighborhood
from sloc.suggest import completing
from sloc.topics import counterpart, weights_among
from xmlsearch.index import Snapshot
from xmlsearch.neighborhoods.models import Node
from xmlsearch.query.tree import Word
from xmlsearch.query.words import read_words
from xmlsearch.search.suggestions.concepts import as_query, occurs, stem_words
from xmlsearch.search.suggestions.published import Published, published
from xmlsearch.storage.folder import locate
from xmlsearch.text.folding import exact, fold
from xmlsearch.text.markers import without_markers

_MOST_COUNTERPARTS = 6
_MOST_PARTS = 4


@dataclass(frozen=True)
class Level:
    """The site, a collection, or a part (a leaf, counted from 1) of one."""

    title: str
    collection: str
    part: int
    neighborhood: Neighborhood
    still_has: Callable[[str], bool]

    def text(self, row: int) -> str | None:
        """None if the concept has left the collection since the node was built."""
        text = self.neighborhood.knowledge.concepts.texts[row]
        return text if self.still_has(text) else None

    def find(self, typed: str) -> int | None:
        """The row of a concept that has a region, by any inflection or by its beginning."""
        words = [term for term, _ in read_words(without_markers(typed), "folded")]
        spellings = [word.spelling for word in words if isinstance(word, Word)]
        node = self.neighborhood
        stems = (" ".join(stem_words(code, spellings)) for code in [*node.languages, ""])
        prefix = " ".join(fold(exact(word)) for word in typed.split())
        begun = completing(node, prefix, 50).tolist() if spellings else []
        same = [row for row in begun if node.knowledge.concepts.folded(row) == prefix]
        rows = [*same, *node.knowledge.concepts.find(stems), *begun[:3]]
        return next((r for r in rows if node.homes[r] >= 0 and self.text(r)), None)


@dataclass
class Concept:
    text: str
    query: str
    passages: int


@dataclass
class Link:
    """A counterpart. `concept` is one that both regions have, and leads to it."""

    title: str
    collection: str
    part: int
    heading: str
    concept: str
    shared: int


@dataclass
class Topic:
    heading: str
    concepts: list[Concept]
    arcs: list[tuple[int, int, float]]  # from, to, weight
    counterparts: list[Link]
    diagram: Diagram = field(repr=False)


def collection_level(source: Published) -> Level:
    return Level(source.index.title, source.index.name, 0, source.root, source.still_has)


def part_count(source: Published) -> int:
    """0 if one leaf is the whole collection."""
    return len(source.manifest.leaves) if source.manifest.leaves[1:] else 0


def part_level(source: Published, part: int) -> Level | None:
    with suppress(storage.Unreadable):
        leaf, index = storage.load(source.leaf_file(part - 1), Neighborhood), source.index
        return Level(f"{index.title}, part {part}", index.name, part, leaf, source.still_has)
    return None


def parts_with(source: Published, key: int) -> list[Level]:
    """The few parts that use a concept most. Only those are unpacked."""
    with suppress(storage.Unreadable):
        best = source.uses(key).most_common(_MOST_PARTS) if part_count(source) else []
        return [level for at, _ in best if (level := part_level(source, at + 1))]
    return []


def site_level(public: Snapshot) -> Level | None:
    """None unless every collection that went into the site's node is still public."""
    node = Node.objects.filter(collection=None, serving=True).first()
    sources = published(public)
    if node is None or not set(node.sources) <= set(sources):
        return None
    is_current = all(
        sources[name].is_current and sources[name].manifest.root == root
        for name, root in node.sources.items()
    )
    with suppress(storage.Unreadable):
        root = storage.load(locate(node.file), Neighborhood)
        return Level("Whole site", "", 0, root, lambda text: is_current or occurs(public, text))
    return None


def describe(
    level: Level, region: int, others: Iterable[Level], also: int | None = None
) -> Topic | None:
    """`also` is an outlier to show beside the region. None if nothing of the region is left."""
    node = level.neighborhood
    members = dict.fromkeys([*node.region(region).tolist(), *([] if also is None else [also])])
    texts = {row: text for row in members if (text := level.text(row))}
    if len(texts) < 2:
        return None
    rows = np.array(list(texts))
    units, weights = node.knowledge.concepts.units[rows], weights_among(node, rows)
    concepts = [
        Concept(text, as_query(text)[0], passages)
        for text, passages in zip(texts.values(), units.tolist(), strict=True)
    ]
    arcs = [(a, b, round(float(weights[a, b]), 4)) for a, b in np.argwhere(weights).tolist()]
    links = [link for other in others if (link := _link(level, rows, other))]
    links.sort(key=lambda link: (bool(link.part), -link.shared))
    diagram = arc_diagram(weights, units)
    return Topic(concepts[0].text, concepts, arcs, links[:_MOST_COUNTERPARTS], diagram)


def _link(level: Level, rows: Ints, other: Level) -> Link | None:
    found = counterpart(level.neighborhood, rows, other.neighborhood)
    shared = list(filter(None, map(other.text, found.shared.tolist()))) if found else []
    if not found or len(shared) < 2:
        return None
    heading = other.text(int(other.neighborhood.region(found.region)[0])) or shared[0]
    return Link(other.title, other.collection, other.part, heading, shared[0], len(shared))
