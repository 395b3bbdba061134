"""The inputs: where hits are, and what the collection holds at each path."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

type Path = tuple[str, ...]
"""Local names from the root. An attribute is a last step, written "@name"."""

MAX_VALUES = 5000
"""An attribute with more distinct values than this at one path may have empty `values`."""


@dataclass(frozen=True, slots=True)
class PathStats:
    """Counts over all the nodes at one path."""

    count: int
    with_text: int = 0  # elements that have text of their own
    inline: int = 0  # elements whose parent has text of its own
    parents: int = 0  # parent elements that have at least one
    words: int = 0  # descendants' words included
    leading: int = 0  # elements that are their parent's first child element
    unlike: int = 0  # attributes whose value no earlier sibling element of the same name has
    values: Mapping[str, int] | None = None  # attributes only: how often each value occurs
    records: int = 0  # elements that are an entry of a list of records


class Key(NamedTuple):
    """An attribute that does the job of a tag name, and the step of a path that has it."""

    step: int
    attribute: str


class Context(NamedTuple):
    """Where a hit is: its path and, if the element has the path's key, the value of that."""

    path: Path
    key: Key | None = None
    value: str = ""
