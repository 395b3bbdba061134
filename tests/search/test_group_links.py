"""Narrowing to a group or a place, and what becomes of such a link after an ingest."""

import pytest

from conceptemy import Context, Key
from tests.shelf import Shelf
from xmlsearch.search.places import context_at, place_of


def guide(depth, text="salt"):
    units = "<unit><head>salt</head>" * (depth - 1) + f"<unit><head>{text}</head>"
    return f"<guide><head>salt</head><main>{units}{'</unit>' * depth}</main></guide>"


def card(*names):
    return "<card>" + "".join(f'<field of="{name}">salt</field>' for name in names) + "</card>"


def by_label(result):
    return {group.label: group for group in result.groups}


@pytest.mark.parametrize("value", ["650", "", "it's", "a/b[@c='d']", "two\nlines"])
def test_a_place_reads_back(value):
    for context in (
        Context(("a", "名", "@c")),
        Context(("a", "b"), Key(1, "k"), value),
        Context(("a", "b", "@v"), Key(1, "k"), value),
    ):
        assert context_at(place_of(context)) == context


def test_groups_and_places_narrow_to_their_counts_and_can_be_paged(tmp_path):
    files = {"a.xml": guide(3), "b.xml": guide(1)}
    files |= {f"{n}.xml": card("town", "it's", "kin") for n in range(3)}
    shelf = Shelf(tmp_path).add(files, pieces_per_block=2)
    whole = shelf.search("salt")
    assert len(whole.groups) == 5
    for group in whole.groups:
        for path in group.paths:
            [narrowed] = shelf.search("salt", group=path.place).groups
            assert (narrowed.label, narrowed.paths) == (group.label, group.paths)
            assert shelf.search("salt", path=path.place).total == path.count
            assert shelf.search("salt", tag=path.place).total == path.count
        pages = [shelf.search("salt", group=group.key, offset=n, limit=1) for n in range(5)]
        hits = [(hit.document, hit.xpath) for page in pages for hit in page.hits]
        assert len(hits) == len(set(hits)) == group.count


def test_a_group_link_outlives_the_path_it_names(tmp_path):
    shelf = Shelf(tmp_path).add({"a.xml": guide(3, "pepper"), "b.xml": guide(2)})
    key = shelf.search("pepper", "head").groups[0].key
    assert shelf.search("salt", "head", group=key).total == 4
    shelf.delete("a.xml")
    result = shelf.search("salt", "head", group=key)
    assert (result.total, list(by_label(result))) == (2, ["head in unit"])
    assert shelf.search("salt", "head", path=key).total == 0


def test_links_outlive_an_attribute_becoming_a_key_and_ceasing_to_be_one(tmp_path):
    shelf = Shelf(tmp_path).add({"a.xml": card("town", "kin")})
    plain = by_label(shelf.search("salt"))["field in card"].key
    shelf.add({"b.xml": card("town", "kin")})
    keyed = by_label(shelf.search("salt"))["field in card (of=town)"].key
    assert shelf.search("salt", group=plain).total == shelf.search("salt", path=plain).total == 4
    shelf.delete("b.xml")
    for link in ({"group": keyed}, {"path": keyed}):
        result = shelf.search("salt", limit=5, **link)
        assert [hit.xpath for hit in result.hits] == ["/card[1]/field[1]"]
        assert [hit.xpath for hit in result.groups[0].hits] == ["/card[1]/field[1]"]


@pytest.mark.parametrize(
    "place", ["x", "/", "//a", "/@a", "/no/such", "/card/field[@no='x']", "/a[@b='", "/a" * 3000]
)
def test_a_place_that_names_nothing_finds_nothing(tmp_path, place):
    shelf = Shelf(tmp_path).add(card("town"))
    assert shelf.search("salt", group=place).total == shelf.search("salt", path=place).total == 0
