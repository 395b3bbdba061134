"""Contexts in, labelled groups out."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from .labels import label
from .partition import partition
from .paths import Context, Path
from .similarity import DEFAULT_WEIGHTS, Weights, similarities
from .structure import Lineage, Structure

MAX_VERTICES = 96  # The graph has an edge for every pair, so only this many lineages are in it.
MAX_VALUE_GROUPS = 100  # Past this, the rarest values of a key share a group.

type _Kinds = tuple[str, ...]


class Group(NamedTuple):
    label: str
    members: tuple[int, ...]  # indices into the contexts, ascending


def group(
    contexts: Sequence[Context],
    structure: Structure,
    *,
    tagged: bool,
    weights: Weights = DEFAULT_WEIGHTS,
) -> list[Group]:
    """Puts each context in exactly one group. The groups come in the order of their labels.

    `tagged` says that the reader asked for the hits' tag, which then counts even as formatting.
    """
    lineages = {path: structure.lineage(path, tagged=tagged) for path, _, _ in contexts}
    senses = _senses(lineages, structure, weights)
    # An attribute that is a key splits its sense by value.
    sense_of = {path: number for number, paths in enumerate(senses) for path in paths}
    splits: list[dict[str, list[int]]] = [{} for _ in senses]
    for index, (path, key, value) in enumerate(contexts):
        condition = f" ({key.attribute}={value})" if key else ""
        splits[sense_of[path]].setdefault(condition, []).append(index)
    groups = []
    for text, split in zip(label(senses), splits, strict=True):
        if len(split) > MAX_VALUE_GROUPS + 1:
            _join_rare_values(split, contexts, structure)
        groups += [Group(text + condition, tuple(each)) for condition, each in split.items()]
    return sorted(groups)


def _senses(
    lineages: Mapping[Path, Lineage], structure: Structure, weights: Weights
) -> list[dict[Path, Lineage]]:
    vertex_of = keep_forks({lineage.kinds for lineage in lineages.values()})
    if len(vertex_of) == 1:
        return [dict(lineages)]
    sizes: dict[_Kinds, int] = defaultdict(int)
    for path, lineage in lineages.items():
        sizes[vertex_of[lineage.kinds]] += 1 + structure.words(path)
    ranked = sorted(sizes, key=lambda vertex: (-sizes[vertex], len(vertex), vertex))
    vertices = sorted(ranked[:MAX_VERTICES])
    parts = partition(similarities(vertices, weights), [sizes[v] for v in vertices])
    part_of = {vertices[i]: number for number, part in enumerate(parts) for i in part}
    part_of |= _attach(ranked[MAX_VERTICES:], part_of)
    senses: dict[int, dict[Path, Lineage]] = defaultdict(dict)
    for path, lineage in lineages.items():
        senses[part_of[vertex_of[lineage.kinds]]][path] = lineage
    return list(senses.values())


def keep_forks(lineages: Collection[_Kinds]) -> dict[_Kinds, _Kinds]:
    """Drops the steps beyond the parent that all lineages coming that way pass through.

    The measure discounts by distance, so such steps would hide a difference further out.
    """
    onward: dict[_Kinds, set[str]] = defaultdict(set)
    for kinds in lineages:
        for depth in range(2, len(kinds)):
            onward[kinds[:depth]].add(kinds[depth])
    kept = {}
    for kinds in lineages:
        kept[kinds] = kinds[:2]
        for depth in range(2, len(kinds)):
            if len(onward[kinds[:depth]]) > 1 or kinds[: depth + 1] in lineages:
                kept[kinds] += (kinds[depth],)
    return kept


def _attach(rest: Sequence[_Kinds], part_of: Mapping[_Kinds, int]) -> dict[_Kinds, int]:
    """Each joins the part that shares its longest beginning, else its parent, else a spare one."""
    if not rest:
        return {}
    beginnings = {v[:end]: part for v, part in part_of.items() for end in range(1, len(v) + 1)}
    parents = {vertex[1:2]: part for vertex, part in part_of.items()}
    attached = {}
    for vertex in rest:
        beginning = vertex
        while beginning and beginning not in beginnings:
            beginning = beginning[:-1]
        attached[vertex] = beginnings[beginning] if beginning else parents.get(vertex[1:2], -1)
    return attached


def _join_rare_values(
    by_condition: dict[str, list[int]], contexts: Sequence[Context], structure: Structure
) -> None:
    frequency = {
        condition: sum(structure.frequency(contexts[index]) for index in members)
        for condition, members in by_condition.items()
        if condition
    }
    rare = sorted(frequency, key=lambda c: (-frequency[c], c))[MAX_VALUE_GROUPS:]
    by_condition[" (other values)"] = sorted(i for c in rare for i in by_condition.pop(c))
