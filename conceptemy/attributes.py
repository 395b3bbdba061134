"""Finds keys: attributes that do the job of a tag name, as in <field name="title">."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from .paths import Path, PathStats
from .vocabulary import ALWAYS, USUALLY, Usage

RECURRENCE = 0.1  # on average, a key's value is in at least this share of the other records
_XML_OWN = frozenset({"id", "lang", "space", "base"})  # XML itself fixes what these mean
_NUMBERED = re.compile(r"(.*?)([0-9]{1,9})([^0-9]*)", re.DOTALL)
_NAMELESS = re.compile(r"(?i)[a-z]|[ivxl]+|[-+]?[0-9]*\.[0-9.]+|\W*")


def find_key(tag: Usage, attributes: Iterable[tuple[Path, PathStats]]) -> str | None:
    """The key of one tag, given its counts and those of its attributes.

    A key is on every element. It tells siblings apart, and its values come back from one parent
    to the next. Of a key and its value, the key repeats less among siblings and has fewer values.
    """
    count, parents = tag.count, tag.parents
    if not parents or parents >= USUALLY * count:
        return None
    by_name: dict[str, list[PathStats]] = defaultdict(list)
    for path, stats in attributes:
        by_name[path[-1][1:]].append(stats)
    candidates = []
    for name, places in by_name.items():
        present = sum(stats.count for stats in places)
        unlike = sum(stats.unlike for stats in places)
        if name in _XML_OWN or present < ALWAYS * count or 3 * unlike < present:
            continue
        if parents >= USUALLY * unlike or any(stats.values is None for stats in places):
            continue
        values: Counter[str] = Counter()
        for stats in places:
            values.update(stats.values)
        if _recurs(values, unlike / present, parents) and not _counts(values):
            candidates.append((-unlike, len(values), name))
    return min(candidates)[2] if candidates else None


def _recurs(values: Counter[str], unlike_share: float, parents: int) -> bool:
    """Whether values are shared between parents, which identifiers and names are not."""
    holders = [min(max(1, count * unlike_share), parents) for count in values.values()]
    elsewhere = sum(count * (count - 1) for count in holders) / sum(holders)
    return parents > 1 and elsewhere >= RECURRENCE * (parents - 1)


def _counts(values: Counter[str]) -> bool:
    """Whether the values mostly number or measure things: 1 2 3, fig1 fig2, 5 10 15, a b, 0.5."""
    series: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
    counting = 0
    for value, count in values.items():
        if _NAMELESS.fullmatch(value):
            counting += count
        elif match := _NUMBERED.fullmatch(value):
            series[match[1], match[3]][int(match[2])] += count
    for numbers in series.values():
        gaps = Counter(after - before for before, after in pairwise(sorted(numbers)))
        even = gaps[1] if len(numbers) < 4 else max(gaps.values())
        if even >= USUALLY * gaps.total() and (gaps or min(numbers) <= 1):
            counting += numbers.total()
    return 2 * counting > values.total()
