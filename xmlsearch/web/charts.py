"""Counts of years, or of other whole numbers, as the columns of a chart."""

import re
from collections import Counter
from dataclasses import dataclass

from xmlsearch.search.facets import ValueCount

_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,9})|([0-9]{4})-[0-9]{2}(?:-[0-9]{2}(?:T.*)?)?")
_MOST_COLUMNS = 80


@dataclass
class Timeline:
    first: int
    step: int  # numbers to a column
    columns: list[int]

    def label(self, column: int) -> str:
        start = self.first + column * self.step
        return str(start) if self.step == 1 else f"{start}–{start + self.step - 1}"


def timeline(counts: list[ValueCount]) -> Timeline | None:
    """None unless nearly all the values are whole numbers or ISO dates, which count as years."""
    numbers, total = Counter[int](), 0
    for each in counts:
        total += each.count if each.value else 0
        if found := _WHOLE_NUMBER.fullmatch(each.value):
            numbers[int(found[1] or found[2])] += each.count
    if len(numbers) < 3 or numbers.total() < 0.9 * total:
        return None
    low, high = min(numbers), max(numbers)
    steps = (size * 10**power for power in range(10) for size in (1, 2, 5))
    step = next(step for step in steps if high // step - low // step < _MOST_COLUMNS)
    columns = [0] * (high // step - low // step + 1)
    for number, count in numbers.items():
        columns[number // step - low // step] += count
    return Timeline(low // step * step, step, columns)
