"""Contexts in, labelled groups out."""

from collections.abc import Sequence
from typing import NamedTuple

from .similarity import Weights
from .structure import Context, Path, Structure


class Group(NamedTuple):
    label: str
    members: tuple[int, ...]


def group(
    contexts: Sequence[Context],
    structure: Structure,
    *,
    tagged: bool,
    weights: Weights = Weights(),  # noqa: B008
) -> list[Group]:
    """Each path joins the shortest path with its parent tag that is a subsequence of it."""
    members: dict[Path, list[int]] = {}
    for index in sorted(range(len(contexts)), key=lambda i: (len(contexts[i].path), contexts[i])):
        path = contexts[index].path
        leader = next((p for p in members if p[-2:] == path[-2:] and _within(p, path)), path)
        members.setdefault(leader, []).append(index)
    return [Group("/".join(path), tuple(indices)) for path, indices in members.items()]


def _within(short: Path, long: Path) -> bool:
    steps = iter(long)
    return all(step in steps for step in short)
