"""A snapshot's tree of paths, with counts and sample values, a readable part at a time."""

import heapq
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from conceptemy import Path
from xmlsearch.arrays import Ints, offsets, ranges
from xmlsearch.documents.table import Flag
from xmlsearch.index import Block, Part, Snapshot
from xmlsearch.index.summary import masked_nodes, summary
from xmlsearch.limits import Refusal

_SAMPLES = 3
_SAMPLE_CHARACTERS = 70
_KEPT = 256  # nodes remembered for each kind of a block


@dataclass
class PathInfo:
    path: str
    name: str
    count: int
    with_text: int  # elements that have text of their own
    samples: list[str]
    below: int  # the paths under this one, at any depth


@dataclass
class Branch:
    info: PathInfo
    attributes: list[PathInfo] = field(default_factory=list)
    children: list[Branch] = field(default_factory=list)
    is_open: bool = False  # whether its attributes and children are filled in


class Tree:
    """Get one with `snapshot.derived(Tree)`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.stats = summary(snapshot)
        self.children: dict[Path, list[Path]] = defaultdict(list)
        self._below: dict[Path, int] = defaultdict(int)
        self._numbers = {path: number for number, path in enumerate(snapshot.paths)}
        self._parts = list(zip(snapshot.parts, snapshot.path_numbers, strict=True))
        met = (numbers[part.derived(_Examples).kinds].tolist() for part, numbers in self._parts)
        for path in map(snapshot.paths.__getitem__, dict.fromkeys(chain(*met))):
            if path in self.stats:
                self.children[path[:-1]].append(path)
        for path in sorted(self.stats, key=len, reverse=True):
            self._below[path[:-1]] += self._below[path] + 1
        self.children = dict(self.children)

    def find(self, written: str) -> Path:
        path = tuple(filter(None, written.split("/")))
        if path and path not in self.stats:
            raise Refusal(f"There is no path “{written}” here.")
        return path

    def paths(self, under: Path = (), name: str = "") -> list[Path]:
        """In tree order; or, with a name, those whose last step holds it, commonest first."""
        found, waiting = [], self.children.get(under, [])[::-1]
        while waiting:
            found.append(path := waiting.pop())
            waiting += self.children.get(path, [])[::-1]
        if wanted := name.strip("<> ").casefold():
            found = [path for path in found if wanted in path[-1].casefold()]
            found.sort(key=lambda path: (path[-1].casefold() != wanted, -self.stats[path].count))
        return found

    def branches(self, under: Path, most: int, skip: int = 0) -> Branch:
        """About `most` paths, opening first the branches that hold most of the collection."""
        top = Branch(self.describe(under) if under else PathInfo("", "", 0, 0, [], len(self.stats)))
        waiting, room = [(0.0, under, top)], most
        while waiting:
            _, path, branch = heapq.heappop(waiting)
            inside = self.children.get(path, [])
            if branch is top:
                inside = inside[skip:][:most]
            elif len(inside) > room:
                continue
            branch.is_open, room = True, room - len(inside)
            for child in inside:
                if child[-1].startswith("@"):
                    branch.attributes.append(self.describe(child))
                else:
                    branch.children.append(Branch(self.describe(child)))
                    heapq.heappush(waiting, (self._lateness(child), child, branch.children[-1]))
        return top

    def _lateness(self, path: Path) -> float:
        """Shallow paths first; markup inside a sentence, and what is rare, much later."""
        stats = self.stats[path]
        rarity = 1 - stats.parents / self.stats[path[:-1]].count if len(path) > 1 else 0
        return len(path) + 3 * rarity + 4 * (stats.with_text > 0)

    def describe(self, path: Path) -> PathInfo:
        stats = self.stats[path]
        if stats.values:
            texts = heapq.nlargest(_SAMPLES, stats.values, key=stats.values.__getitem__)
        elif stats.with_text or path[-1].startswith("@"):
            texts = self.texts(path, _SAMPLES, 4 * _SAMPLE_CHARACTERS)
        else:
            texts = []
        samples = [_shortened(text) for text in dict.fromkeys(texts) if text.strip()]
        return PathInfo(
            "/".join(path), path[-1], stats.count, stats.with_text, samples, self._below[path]
        )

    def texts(self, path: Path, most: int, size: int) -> list[str]:
        """The beginnings of some of the nodes at a path, spread evenly over the collection."""
        found: list[tuple[Block, Ints]] = [
            (part.block, part.derived(_Examples).with_text(kind))
            for part, numbers in self._parts
            for kind in (numbers == self._numbers[path]).nonzero()[0].tolist()
        ]
        bounds = offsets([len(nodes) for _, nodes in found]).tolist()
        count, texts, at = min(most, bounds[-1]), [], 0
        for number in (bounds[-1] * each // count for each in range(count)):
            while number >= bounds[at + 1]:
                at += 1
            block, nodes = found[at]
            texts.append(block.text(int(nodes[number - bounds[at]]), size))
        return texts


def _shortened(text: str) -> str:
    return text if len(text) <= _SAMPLE_CHARACTERS else text[:_SAMPLE_CHARACTERS].rstrip() + "…"


class _Examples:
    """A part's kinds in the order that its files first have them, and some nodes of each."""

    def __init__(self, part: Part) -> None:
        block = part.block
        kinds = len(block.kind_visible)
        # Sorted into three runs for each kind: with text, without, and masked.
        run = block.kind.astype(np.min_scalar_type(3 * kinds))
        run *= 3
        run[: block.elements] += block.flags[: block.elements] & Flag.OWN_TEXT == 0
        masked = masked_nodes(part)
        run[masked] += 2 - run[masked] % 3
        nodes = run.argsort(kind="stable")
        bounds = run.searchsorted(np.arange(3 * kinds + 1, dtype=run.dtype), sorter=nodes)
        starts, sizes = bounds[:-1].reshape(-1, 3)[:, :2], np.diff(bounds).reshape(-1, 3)[:, :2]
        sizes *= block.kind_visible[:, None]
        first = np.where(sizes, nodes.take(starts, mode="clip"), len(nodes)).min(axis=1)
        self.kinds = block.kind[np.sort(first[first < len(nodes)])]
        step = sizes[:, 0] // _KEPT + 1
        kept = -(-sizes[:, 0] // step)
        picked = starts[:, 0].repeat(kept) + ranges(np.zeros_like(kept), kept) * step.repeat(kept)
        self._nodes, self._bounds = nodes[picked].astype(np.int32), offsets(kept)

    def with_text(self, kind: int) -> Ints:
        return self._nodes[self._bounds[kind] : self._bounds[kind + 1]]
