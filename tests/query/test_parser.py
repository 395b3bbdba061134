import pytest

from xmlsearch.query import parse_query


def read(text):
    return parse_query(text, lambda path: path[-1].name in ("title", "@state"), tagged=False)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a b OR c", "a (b OR c)"),
        ("a AND b OR c", "(a b) OR c"),
        ("a OR b -c", "(a OR b) NOT c"),
        ("a NOT(b)", "a -b"),
        ("a or b", "a AND or AND b"),
        ("„a b“ c", '"a b" c'),
        ("a-b", '"a b"'),
        ("why not?", "why not"),
        ("really?! yes", "really yes"),
        ("a - b — c -- d", "a b c d"),
        ("+a +b", "a b"),
        ("note:a", '"note a"'),
        ("title: a", "title a"),
        ("dc:title:a", "title:a"),
        ("TITLE:a b", "(title:a) b"),
        ("title:a:b", 'title:"a b"'),
        ("@state:OR", "@state:(OR,)"),
        ('"a b"~0', '"a b"'),
        ("a~", "a~2"),
        ("北京*", "北京"),
    ],
)
def test_two_ways_to_say_one_thing(typed, meant):
    assert read(typed).query == read(meant).query
    assert not read(typed).notices


@pytest.mark.parametrize(
    ("typed", "meant", "notice"),
    [
        ('"a b', "a b", "quotation mark"),
        ("(a OR b", "a OR b", "left open"),
        ("a) b", "a b", "closing bracket"),
        ("a OR", "a", "OR needs"),
        ("AND a", "a", "AND needs"),
        ("a NOT", "a", "NOT needs"),
        ("a~7", "a~2", "at most 2"),
        ("[1 TO 5]", "1 TO 5", "needs a tag"),
        ("title:[2020-13-01 TO *]", 'title:"2020 13 01" TO', "numbers or dates"),
        ("* ?", "", "no letters"),
    ],
)
def test_faulty_syntax_gets_its_best_reading_and_a_notice(typed, meant, notice):
    assert read(typed).query == read(meant).query
    assert notice in " ".join(read(typed).notices)
