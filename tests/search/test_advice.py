"""A search with no hits says why, and offers one that has some."""

import pytest

from tests.shelf import Shelf

BOOKS = """<books>
<book><title>Harbour lights</title><author role="editor"><surname>Okoro</surname></author></book>
<book><title>Winter tides</title><author><surname>Lind</surname></author></book>
</books>"""


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path).add(BOOKS)


@pytest.mark.parametrize(
    ("q", "tag", "offered", "why"),
    [
        ("okoro", "surnme", ("okoro", "surname"), "no tag “surnme”"),
        ("surnme:okoro", "", ("surname:okoro", ""), "no tag “surnme”"),
        ("harbor", "title", ("harbour", "title"), "“harbor” does not occur"),
        ("jarbour", "title", ("harbour", "title"), "“jarbour” does not occur"),
        ("harbor", "titel", ("harbour", "title"), "no tag “titel”"),
        ("okoro", "editor", ("okoro", "author[@role='editor']"), "an attribute has that value"),
        ("okoro", "title", ("okoro", "surname"), "occur under"),
        ("editor", "author", ("editor", "@role"), "occur under"),
        ("harbour okoro", "title", ("harbour okoro", "book"), "occur under"),
        ("okoro lind", "", ("okoro lind", "books"), "enclosing"),
        ('"lights harbour"', "title", ("lights harbour", "title"), "all the words"),
        ('"harbour ligh*"', "title", ("harbour ligh*", "title"), "all the words"),
        ("harbour -lights", "title", ("harbour lights", "title"), "all the words"),
        ("harbour zzzzzz", "title", ("harbour OR zzzzzz", "title"), "“zzzzzz” does not occur"),
        ("zzzzzz", "title", ("", "title"), "“zzzzzz” does not occur"),
        ("title:[1 TO 2]", "", ("", "title"), "that range"),
        ("", "zzzzzz", ("", "book"), "no tag “zzzzzz”"),
    ],
)
def test_the_first_advice(shelf, q, tag, offered, why):
    result = shelf.search(q, tag)
    assert result.total == 0
    assert (result.advice[0].q, result.advice[0].tag) == offered
    assert why in result.advice[0].reason
    for advice in result.advice:
        assert shelf.search(advice.q, advice.tag).total == advice.count > 0


def test_a_deleted_file_lends_no_spelling_and_no_tag(shelf):
    shelf.add({"gone.xml": "<secretive>quisling</secretive>", "kept.xml": "<p>x</p>"})
    assert "quisling" in str(shelf.search("quislng").advice)
    shelf.delete("gone.xml")
    assert "quisling" not in str(shelf.search("quislng").advice)
    assert "secretive" not in str(shelf.search("", "secretiv").advice)
