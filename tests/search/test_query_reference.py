"""Every example in the query reference gives the number of hits that it states."""

import re
from pathlib import Path

import pytest

from tests.shelf import Shelf
from xmlsearch import limits

PAGE = (Path(__file__).parents[2] / "docs" / "searching.md").read_text()
EXAMPLES = re.findall(r"^\| (?:`(.*?)` )?\| (?:`(.*?)` )?\| (\d+) \|", PAGE, re.MULTILINE)


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    sample = re.search(r"```xml\n(.*?)```", PAGE, re.DOTALL)[1]
    return Shelf(tmp_path_factory.mktemp("reference")).add(sample)


@pytest.mark.parametrize(("tag", "q", "hits"), EXAMPLES)
def test_example(shelf, tag, q, hits):
    result = shelf.search(q, tag)
    assert (result.total, result.notices) == (int(hits), [])


def test_no_example_is_missed():
    assert len(EXAMPLES) == len(re.findall(r"\| \d \| ", PAGE)) > 30


@pytest.mark.parametrize(
    ("asked", "limit"),
    [
        ({"q": "a" * 4001}, limits.QUERY_CHARACTERS),
        ({"tag": "a" * 4001}, limits.QUERY_CHARACTERS),
        ({"q": " ".join(map(str, range(501)))}, limits.QUERY_WORDS),
        ({"q": "(" * 31 + "salt"}, limits.QUERY_NESTING),
        ({"q": "NOT " * 900 + "salt"}, limits.QUERY_NESTING),
        ({"q": "salt", "offset": 100_001, "limit": 1}, limits.PAGING_DEPTH),
    ],
)
def test_a_request_past_a_stated_limit_is_refused_by_name(shelf, asked, limit):
    assert f"limit of {limit:,}" in shelf.search(**asked).error
    assert f"{limit:,}" in PAGE.partition("## Limits")[2]


def test_a_wildcard_past_its_limit_is_refused_not_cut_short(shelf, monkeypatch):
    monkeypatch.setattr(limits, "WILDCARD_WORDS", 2)
    assert "limit of 2" in shelf.search("s*").error
