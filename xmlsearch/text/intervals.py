"""Reads a value as a number or as a stretch of time, for range queries and sorting."""

import math
import re
from typing import NamedTuple

_NUMBER = re.compile(r"[-+]?(?:(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_DATE = re.compile(
    r"(?:(?<!\d)(?<!\d\.)|(?<=\.\d\.)|(?<=\.\d\d\.))(\d{4})"  # not the decimals of a number
    r"(?:([-/])(0[1-9]|1[0-2])(?:\2(0[1-9]|[12]\d|3[01]))?|[-–/](\d\d)|(?<=0)('?s)\b)?(?!\d)"
)
_COMPACT_DATE = re.compile(r"(\d{4})(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_EARLY_DATE = re.compile(r"(-\d{4})-\d\d(?:-\d\d)?")
_NUMBER_SPAN = re.compile(r"(\d+) ?[-–]{1,2} ?(\d+)")
_QUANTITY = re.compile(rf"[$€£¥]? ?({_NUMBER.pattern}) ?[^\d\s]{{0,8}}")
LONGEST_VALUE = 200


class Interval(NamedTuple):
    """A value's ends as plain numbers, and as days (yyyymmdd). NaN where it has no such reading."""

    low: float = math.nan
    high: float = math.nan
    first_day: float = math.nan
    last_day: float = math.nan


def read_number(text: str) -> float | None:
    text = text.replace("−", "-")
    return float(text.replace(",", "")) if _NUMBER.fullmatch(text) else None


def read_days(text: str) -> tuple[int, int] | None:
    """The first and last day of all the years and ISO dates in the text."""
    days = []
    for year, _, month, day, short_end, decade in _DATE.findall(text):
        last_year = int(year[:2] + short_end) if short_end else int(year) + 9 * bool(decade)
        days.append(int(year + (month or "01") + (day or "01")))
        days.append(max(int(year), last_year) * 10_000 + int((month or "12") + (day or "31")))
    return (min(days), max(days)) if days else None


def read_interval(value: str) -> Interval:
    """Reads "-3.5", "12 kg", "101-117", "1950-06-01" and "circa 1941-1972, undated"."""
    if len(value) > LONGEST_VALUE:
        return Interval()
    if early := _EARLY_DATE.fullmatch(value):
        return Interval(float(early[1]), float(early[1]))
    quantity = _QUANTITY.fullmatch(value.replace("−", "-"))
    number = read_number(quantity[1]) if quantity else None
    if number is not None and (compact := _COMPACT_DATE.fullmatch(value)):
        return Interval(number, number, float(compact[0]), float(compact[0]))
    days = read_days(value) if number is None or number == abs(round(number, 0)) else None
    if number is not None and not (days and value.endswith("0s")):
        return Interval(number, number, *(days or ()))
    span = _NUMBER_SPAN.fullmatch(value)
    if span and float(span[1]) <= float(span[2]):
        return Interval(float(span[1]), float(span[2]), *(days or ()))
    return Interval(days[0] // 10_000, days[1] // 10_000, *days) if days else Interval()
