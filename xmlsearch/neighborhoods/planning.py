"""Decides the shape of a tree, changing as little of the last one as it can."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple

from xmlsearch.limits import BLOCK_BYTES

LEAF_BYTES = BLOCK_BYTES
# New pieces join a leaf this small: it is quick to redo, and too small to tell what recurs.
SMALL_LEAF_BYTES = LEAF_BYTES // 16
FAN_OUT = 16


class Plan(NamedTuple):
    key: str
    level: int
    members: list[str]
    size: int


def _plan(salt: str, level: int, members: list[str], sizes: Mapping[str, int]) -> Plan:
    key = blake2b(ascii((salt, level, members)).encode(), digest_size=16).hexdigest()
    return Plan(key, level, members, sum(sizes[member] for member in members))


def _regroup(
    weights: Mapping[str, int], earlier: Iterable[list[str]], small: int, capacity: int
) -> list[list[str]]:
    """Groups the items. An earlier group stays if it is whole, and if not it is refilled."""
    loose, groups, light = dict(weights), list[list[str]](), list[list[str]]()
    for group in earlier:
        if all(item in loose for item in group):
            is_light = sum(weights[item] for item in group) < small
            (light if is_light else groups).append(group)
            for item in group:
                del loose[item]
    if not loose:
        return groups + light
    room = 0
    for item in [*(item for group in light for item in group), *loose]:
        if weights[item] > room:
            groups.append([])
            room = capacity
        groups[-1].append(item)
        room -= weights[item]
    return groups


def plan_leaves(salt: str, pieces: Mapping[str, int], earlier: Sequence[Plan]) -> list[Plan]:
    """`pieces` has the size of each. `salt` is whatever else decides what a leaf holds."""
    leaves = (plan.members for plan in earlier if plan.level == 0)
    groups = _regroup(pieces, leaves, SMALL_LEAF_BYTES, LEAF_BYTES)
    return [_plan(salt, 0, group, pieces) for group in groups]


def plan_above(salt: str, children: Sequence[Plan], earlier: Sequence[Plan]) -> list[Plan]:
    """The nodes over these children, each after its own. The last is the root."""
    level, plans = max(child.level for child in children), list[Plan]()
    while True:
        level += 1
        sizes = {child.key: child.size for child in children}
        if len(children) <= FAN_OUT:
            return [*plans, _plan(salt, level, sorted(sizes), sizes)]
        kept = (plan.members for plan in earlier if plan.level == level)
        groups = _regroup(dict.fromkeys(sizes, 1), kept, FAN_OUT, FAN_OUT)
        children = [_plan(salt, level, group, sizes) for group in groups]
        plans += children
