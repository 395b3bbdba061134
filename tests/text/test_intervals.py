import math

import pytest

from xmlsearch.text.intervals import read_interval


@pytest.mark.parametrize(
    ("value", "numbers", "days"),
    [
        ("-3.5", (-3.5, -3.5), None),
        ("−4", (-4, -4), None),
        ("1,200", (1200, 1200), None),
        ("$12.50", (12.5, 12.5), None),
        ("12 kg", (12, 12), None),
        ("101-117", (101, 117), None),
        ("1943", (1943, 1943), (19430101, 19431231)),
        ("-1943", (-1943, -1943), None),
        ("1941–72", (1941, 1972), (19410101, 19721231)),
        ("1950-06", (1950, 1950), (19500601, 19500631)),
        ("1950-06-01T12:00:00Z", (1950, 1950), (19500601, 19500601)),
        ("1950-06-01/1951-02-03", (1950, 1951), (19500601, 19510203)),
        ("19500601", (19500601, 19500601), (19500601, 19500601)),
        ("1960s", (1960, 1969), (19600101, 19691231)),
        ("circa 1941-1972, undated", (1941, 1972), (19410101, 19721231)),
        ("1937, Feb.-Sept.", (1937, 1937), (19370101, 19371231)),
        ("01.02.1999", (1999, 1999), (19990101, 19991231)),
        ("-0044-03-15", (-44, -44), None),
        ("1e999", (math.inf, math.inf), None),
        ("undated", None, None),
    ],
)
def test_a_value_is_read_as_numbers_and_days(value, numbers, days):
    expected = [*(numbers or [math.nan] * 2), *(days or [math.nan] * 2)]
    assert list(read_interval(value)) == pytest.approx(expected, nan_ok=True, rel=0, abs=0)
