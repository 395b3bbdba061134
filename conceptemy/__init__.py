"""Paths in, labelled groups out.

`group` puts each context in exactly one group. The groups depend on the set of contexts and on
the collection's `Structure`, never on their order. Nothing here knows about files or indexes.
"""

from .grouping import Group, group
from .paths import MAX_VALUES, Context, Key, Path, PathStats
from .similarity import Weights
from .structure import Structure

__all__ = [
    "MAX_VALUES",
    "Context",
    "Group",
    "Key",
    "Path",
    "PathStats",
    "Structure",
    "Weights",
    "group",
]
