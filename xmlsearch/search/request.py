"""What a reader asked for, as typed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Request:
    q: str = ""
    tag: str = ""
    group: str = ""  # keep only the group that has this place; a group's `key` is one
    path: str = ""  # keep only the hits at this place
    where: tuple[tuple[str, str], ...] = ()  # keep only the hits with these (facet, value) pairs
    per_group: int = 3  # hits shown in each group
    offset: int = 0  # with `limit`, a page of the flat list
    limit: int = 0
    suggest: bool = True
