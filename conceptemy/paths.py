"""The inputs: where hits are, and what the collection holds at each path."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

Path = tuple[str, ...]
"""Local names from the root. An attribute is a last step, written "@name"."""

MAX_VALUES = 5000
"""An attribute with more distinct values than this at one path has no `values`."""


@dataclass(frozen=True)
class PathStats:
    """Counts over all the nodes at one path."""

    count: int
    with_text: int = 0  # elements that have text of their own
    inline: int = 0  # elements whose parent has text of its own
    parents: int = 0  # parent elements that have at least one
    words: int = 0  # descendants' words included
    values: Mapping[str, int] | None = None  # attributes only
    leading: int = 0  # elements that are their parent's first child element
    unlike: int = 0  # attributes whose value no earlier sibling element of the same name has


class Context(NamedTuple):
    """Where a hit is: its path, and (step, attribute, value) for the attributes that matter."""

    path: Path
    qualifiers: tuple[tuple[int, str, str], ...] = ()
