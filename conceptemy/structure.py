"""Reads a path in the light of the collection it is from."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache, cached_property
from typing import NamedTuple

from .attributes import find_key
from .paths import Context, Key, Path, PathStats
from .vocabulary import Vocabulary

MAX_STEPS = 6


class Lineage(NamedTuple):
    """The steps of a path that bear on its meaning, from the hit outwards."""

    kinds: tuple[str, ...]  # what is compared: levels and interchangeable tags under one name
    names: tuple[str, ...]  # the same steps for a label, and the next one out if there is one
    generic: bool  # the parent is a part of several hosts, so a label should name the host too
    phrase: bool  # the hit is in its parent's text, so a label should name the parent


class Structure:
    """The path summary of everything that is searched. Each thing is worked out on first use.

    Files with different root tags are judged apart, so vocabularies that share a tag name do not
    disturb each other.
    """

    def __init__(self, stats: Mapping[Path, PathStats]) -> None:
        self.stats = stats
        self._vocabularies: dict[str, Vocabulary] = {}
        self._traced = cache(self._trace)
        self._unformatted = cache(self._strip_formatting)
        self._key_of_tag = cache(self._find_key)
        self._has_attributes = cache(self._find_attributes)

    def key(self, path: Path) -> Key | None:
        """The attribute, of the hit or its parent, whose value tells hits at this path apart."""
        end = len(self._unformatted(path))
        for step in range(end - 1, max(end - 3, 0), -1):
            if name := self._key_of_tag(path[0], path[step]):
                # Grouping a key's own hits by their value would only repeat the query.
                return None if path[step + 1 :] == (f"@{name}",) else Key(step, name)
        return None

    def words(self, path: Path) -> int:
        stats = self.stats.get(path)
        return stats.words if stats else 0

    def frequency(self, context: Context) -> int:
        """How often the context's key has its value, at that path in the whole collection."""
        path, key, value = context
        stats = key and self.stats.get((*path[: key.step + 1], f"@{key.attribute}"))
        return stats.values.get(value, 0) if stats and stats.values else 0

    def lineage(self, path: Path, *, tagged: bool) -> Lineage:
        """With no tag asked for, a hit in formatting belongs to the text around it."""
        return self._traced(path if tagged else self._unformatted(path))

    def _strip_formatting(self, path: Path) -> Path:
        vocabulary = self._vocabulary(path[0])
        while len(path) > 1 and vocabulary.is_formatting(path[-1]):
            path = path[:-1]
        return path

    def _trace(self, path: Path) -> Lineage:
        """Walks outwards to the first ancestor that is a thing in itself."""
        vocabulary = self._vocabulary(path[0])
        below = vocabulary.kind(path[-1])
        kinds, steps = [below], [len(path) - 1]
        for step in range(len(path) - 2, -1, -1):
            kind = vocabulary.kind(path[step])
            host = vocabulary.kind(path[step - 1]) if step else ""
            if kind in (below, host) or (step and self._is_noise(path, step, host, kind, below)):
                continue
            kinds.append(vocabulary.standard_form(kind))
            steps.append(step)
            below = kind
            if len(kinds) == MAX_STEPS or not self._leans_on_host(path, step, host, kind):
                break
        generic = len(steps) > 2 and steps[2] > 0 and len(vocabulary.hosts(kinds[1])) > 1
        if steps[-1] > 0:
            steps.append(steps[-1] - 1)
        names = tuple([vocabulary.name(path[step]) for step in steps])
        return Lineage(tuple(kinds), names, generic, self.holds_text(path[:-1]))

    def _is_noise(self, path: Path, step: int, host: str, kind: str, below: str) -> bool:
        vocabulary = self._vocabularies[path[0]]
        if vocabulary.is_subdivision(host, kind):
            return True
        if not vocabulary.is_optional(host, below):
            return False
        if vocabulary.is_wrapper(host, kind, below):
            # A parent with attributes is a thing with its own children, as an item with keywords.
            return step < len(path) - 2 or not self._has_attributes(path[0], path[step])
        return vocabulary.is_variant(host, kind) or self.holds_text(path[:step])

    def _find_attributes(self, root: str, tag: str) -> bool:
        """Whether some attribute is on most elements with this tag."""
        counts = Counter[str]()
        for attribute in self._attributes.get((root, tag), ()):
            counts[attribute[-1]] += self.stats[attribute].count
        return 2 * max(counts.values(), default=0) > self._vocabulary(root).total(tag).count

    def _leans_on_host(self, path: Path, step: int, host: str, kind: str) -> bool:
        vocabulary = self._vocabularies[path[0]]
        if step <= 1:
            # The root says what sort of document this is: a book in a shop or at a conference.
            return not vocabulary.is_recursive(kind)
        if path[step] in self._elements:
            return False  # It is a whole document elsewhere.
        return vocabulary.is_part(kind) or vocabulary.is_role(
            vocabulary.kind(path[step - 2]), host, kind
        )

    def holds_text(self, path: Path) -> bool:
        """Whether most elements there have text of their own, making their children phrases."""
        stats = self.stats.get(path)
        return stats is not None and 2 * stats.with_text > stats.count

    def _vocabulary(self, root: str) -> Vocabulary:
        if root not in self._vocabularies:
            self._vocabularies[root] = Vocabulary(self._elements.get(root, {}))
        return self._vocabularies[root]

    def _find_key(self, root: str, tag: str) -> str | None:
        vocabulary = self._vocabulary(root)
        if vocabulary.is_recursive(vocabulary.kind(tag)):
            return None  # The attributes of nested divisions name levels, which are one sense.
        attributes = [(path, self.stats[path]) for path in self._attributes.get((root, tag), ())]
        return find_key(vocabulary.total(tag), attributes)

    @cached_property
    def _elements(self) -> dict[str, dict[Path, PathStats]]:
        by_root: dict[str, dict[Path, PathStats]] = defaultdict(dict)
        for path, stats in self.stats.items():
            if not path[-1].startswith("@"):
                by_root[path[0]][path] = stats
        return by_root

    @cached_property
    def _attributes(self) -> dict[tuple[str, str], list[Path]]:
        by_owner = defaultdict(list)
        for path in self.stats:
            if path[-1].startswith("@") and len(path) > 1:
                by_owner[path[0], path[-2]].append(path)
        return by_owner
