"""Tags that the hits of a search may be worth counting by, judged from the collection itself."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np

from conceptemy import Path
from xmlsearch.exploring.structure import Tree
from xmlsearch.index import Snapshot
from xmlsearch.index.hits import Hits

_SHORT = 4  # words; longer values are seldom shared
_DEEPEST = 4  # steps below an element where a field may still describe it
_MOST_WEIGHED, _MOST_OF_ONE, _MOST = 40, 5, 10
_YEAR = re.compile(r"[12][0-9]{3}(?:-[0-9]{2}){0,2}")


def likely_facets(hits: Hits) -> list[str]:
    """Short, repeated values in and around the hits' commonest paths, nearest first."""
    describing, counts = hits.snapshot.derived(_Fields).describing, np.bincount(hits.path)
    commonest = np.argsort(-counts, kind="stable")[: min(2, np.count_nonzero(counts))]
    paths = [hits.snapshot.paths[number] for number in commonest.tolist()]
    around = (path[:size] for path in paths for size in range(len(path), 0, -1))
    return list(dict.fromkeys(name for path in around for name in describing(path)))[:_MOST]


class _Fields:
    def __init__(self, snapshot: Snapshot) -> None:
        self._tree = snapshot.derived(Tree)
        self.describing = cache(self._describing)

    def _describing(self, element: Path) -> list[str]:
        """Years first, then the nearest."""
        found = []
        for path in islice(self._short_fields(element), _MOST_WEIGHED):
            stats = self._tree.stats[path]
            if path[-1].startswith("@"):
                texts = list(stats.values or ())
                repeats = len(texts) <= max(stats.count / 8, min(stats.count - 1, 12))
            else:
                texts = self._tree.texts(path, 60, 100)
                repeats = len(set(texts)) <= 0.9 * len(texts)
            if len(set(texts)) > 1:
                is_year = 2 * sum(map(bool, map(_YEAR.fullmatch, texts))) > len(texts)
                is_count = not is_year and all(map(str.isdecimal, texts)) and path[-1][0] != "@"
                if is_year or (repeats and not is_count):
                    found.append((not is_year, path[-1]))
        names = (name for _, name in sorted(found, key=lambda pair: pair[0]))
        return list(dict.fromkeys(names))[:_MOST_OF_ONE]

    def _short_fields(self, element: Path) -> Iterator[Path]:
        """Its attributes, and the fields that most such elements have, but none by the dozen."""
        stats, level = self._tree.stats, [element]
        elements = stats[element].count
        for _ in range(_DEEPEST):
            inside = (child for path in level for child in self._tree.children.get(path, ()))
            level = [path for path in inside if elements / 3 <= stats[path].count <= 12 * elements]
            for path in level:
                own = stats[path]
                if path[-1].startswith("@"):
                    yield from [path] if path[:-1] == element else []
                elif 2 * own.with_text > own.count >= own.words / _SHORT:
                    yield path
