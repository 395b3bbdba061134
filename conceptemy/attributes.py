"""Finds keys: attributes that do the job of a tag name, as in <field name="title">."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise
from math import sqrt

from .paths import Path, PathStats
from .vocabulary import ALWAYS, SOMETIMES, USUALLY, Usage

RECURRENCE = 0.05  # on average, a key's value is in at least this share of the other records
MOST_FIELDS = 500  # in one parent, on average; more are the entries of a list
_XML_OWN = frozenset({"id", "lang", "space", "base"})  # XML itself fixes what these mean
_NUMBERED = re.compile(r"(.*?)(\d+)(\D*)", re.DOTALL)
# A letter, a Roman numeral, a decimal, punctuation, a date or serial number, or a whole sentence.
_NAMELESS = re.compile(r"(?is).{120,}|[a-z]|[ivxl]+|[-+]?\d*\.[\d.]+|\W*|.*\d{4}.*")


def find_key(tag: Usage, attributes: Iterable[tuple[Path, PathStats]]) -> str | None:
    """The key of one tag, given its counts and those of its attributes.

    A key is on every element. It tells siblings apart, and its values come back from one parent
    to the next. Of a key and its value, the key repeats less among siblings and has fewer values.
    """
    count, parents = tag.count, tag.parents
    if not parents or parents >= USUALLY * count:
        return None
    # The identifiers in a list come back too, if several files are editions of that list.
    has_fields = 2 * tag.with_text < count
    if count > MOST_FIELDS * parents or (has_fields and 2 * tag.records > count):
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
        if parents >= USUALLY * unlike or not all(stats.values for stats in places):
            continue
        values: Counter[str] = Counter()
        for stats in places:
            values.update(stats.values)
        if _recurs(values, unlike / present, parents) and _are_names(values):
            candidates.append((-unlike, len(values), name))
    return min(candidates)[2] if candidates else None


def _recurs(values: Counter[str], unlike_share: float, parents: int) -> bool:
    """Whether values are shared between parents, which identifiers and names are not."""
    holders = [min(max(1, count * unlike_share), parents) for count in values.values()]
    elsewhere = sum(count * (count - 1) for count in holders) / sum(holders)
    # In a large sample, few elements are left with a value of their own.
    alone = sum(count == 1 for count in values.values()) / values.total()
    return (
        parents > 1
        and elsewhere >= RECURRENCE * (parents - 1)
        and alone <= max(SOMETIMES, 2 / sqrt(parents))
    )


def _are_names(values: Counter[str]) -> bool:
    """Whether most values are words or codes (245, 650), and not counters, measures or serials."""
    series: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    names = 0
    for value, count in values.items():
        if _NAMELESS.fullmatch(value):
            continue
        if match := _NUMBERED.fullmatch(value):
            series[match[1], match[3]][match[2]] += count
        else:
            names += count
    names += sum(numerals.total() for numerals in series.values() if _are_codes(numerals))
    return 2 * names > values.total()


def _are_codes(numerals: Collection[str]) -> bool:
    """Codes have one width and uneven gaps, unlike 1 2 3, 5 10 15 or 8 40 120."""
    numbers = sorted(map(int, numerals))
    gaps = Counter(after - before for before, after in pairwise(numbers))
    if not gaps:
        return numbers[0] > 1
    even = gaps[1] if len(numbers) < 4 else max(gaps.values())
    return len(set(map(len, numerals))) == 1 and even < USUALLY * gaps.total()
