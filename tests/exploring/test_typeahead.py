import random

import pytest

from tests.shelf import Shelf
from xmlsearch.exploring.typeahead import complete_query, complete_tag, complete_word

XML = """<shelf><book kind="sea story"><title>Walrus and Water</title><name>Wang</name></book>
<book kind="story"><Title>Water</Title><part><subtitle>It was water</subtitle></part></book>
<pin place="Wales"/><note audience="internal"><secret>wages</secret></note></shelf>"""


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path).add(XML)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("tit", [("title", 2), ("subtitle", 1)]),
        ("<tei:NA", [("name", 1)]),
        ("@k", [("@kind", 2)]),
        ("book/t", [("book/title", 2), ("book/part", 1)]),
        ("book//sub", [("book//subtitle", 1)]),
        ("book[", [("book[@kind]", 2)]),
        ("book[@kind='se", [("book[@kind='sea story']", 1)]),
        ("book[@kind~=s", [("book[@kind~='story']", 2), ("book[@kind~='sea']", 1)]),
        ("book[@kind='story']/n", [("book[@kind='story']/@kind", 1)]),
        ("secr", []),
        ("shelf/no", []),
    ],
)
def test_tags_complete_with_the_count_that_a_search_gives(shelf, typed, expected):
    found = complete_tag(shelf.snapshot, typed, 10)
    assert [(tag.lower(), count) for tag, count in found] == expected
    assert all(shelf.search(tag=tag).total == count for tag, count in found)


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("", ["Water", "Wales", "Walrus", "Wang", "was"]),
        ("name", ["Wang"]),
        ("pin", ["Wales"]),
        ("shelf", ["Water", "Walrus", "Wang", "was"]),
        ("absent", []),
    ],
)
def test_words_complete_under_the_tag(shelf, tag, expected):
    assert complete_word(shelf.snapshot, "WÄ", tag, 10) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("sea -wan", ["sea -Wang"]),
        ("name:wa", ["name:Wang"]),
        ("(name:(x wa", ["(name:(x Wang"]),
        ("name:x walr", ["name:x Walrus"]),
        ("wan ", []),
    ],
)
def test_the_last_word_of_a_query_is_completed(shelf, typed, expected):
    assert [each.query for each in complete_query(shelf.snapshot, typed, "", 8)] == expected


def test_masked_documents_offer_nothing(shelf):
    shelf.add({"b.xml": "<a k='zebra'><zone>zinc</zone></a>", "c.xml": "<a k='zoo'>zest</a>"})
    shelf.delete("b.xml")
    assert complete_word(shelf.snapshot, "z", "", 10) == ["zest", "zoo"]
    assert complete_tag(shelf.snapshot, "z", 10) == complete_tag(shelf.snapshot, "a/z", 10) == []
    assert complete_tag(shelf.snapshot, "a[@k='z", 10) == [("a[@k='zoo']", 1)]


def test_a_sample_of_many_occurrences_still_finds_the_commonest(tmp_path):
    words = ["tern"] * 9000 + ["teal"] * 3000 + [f"te{number}" for number in range(500)]
    shelf = Shelf(tmp_path).add(f"<a><b>{' '.join(words)}</b><c>{'tea ' * 9000}</c></a>")
    assert complete_word(shelf.snapshot, "te", "b", 2) == ["tern", "teal"]


def test_whatever_is_typed_each_completion_has_hits(shelf):
    chance, offered = random.Random(2), 0
    pieces = ["book", "/", "/", "[", "]", "@", "kind", "=", "~", "'", "s", "t", "*", " ", ":", "1"]
    for _ in range(1500):
        typed = "".join(chance.choices(pieces, k=chance.randint(0, 6)))
        for tag, count in complete_tag(shelf.snapshot, typed, 2):
            offered += 1
            assert shelf.search(tag=tag, suggest=False).total == count, typed
    assert offered > 100
