import random
import re
from collections import Counter

import pytest

from tests.shelf import Shelf
from xmlsearch import limits
from xmlsearch.exploring.concordance import Concordance
from xmlsearch.exploring.exactness import with_exact_spelling
from xmlsearch.search import Request, Search


def concordance(shelf, q, tag=""):
    return Concordance(Search(shelf.snapshot, Request(q, tag)))


def lines(shelf, q, tag=""):
    return [(x.before, x.match, x.after) for x in concordance(shelf, q, tag).lines(0, 1000)]


def spellings(shelf, q, tag=""):
    return {each.text: each.count for each in concordance(shelf, q, tag).spellings}


@pytest.mark.parametrize(
    ("xml", "q", "expected"),
    [
        ("<a>Schön, schon schön</a>", "schon", {"Schön": 1, "schon": 1, "schön": 1}),
        ("<a>東京と東\n京</a>", "東京", {"東京": 2}),
        ("<a>a lan<b>t</b>ern, a Lantern</a>", "lantern", {"lantern": 1, "Lantern": 1}),
        ("<a>the lan<b>t</b>ern</a>", '"the lantern"', {"the lantern": 1}),
        ("<a>IL-6 and il 6</a>", "IL-6", {"IL 6": 1, "il 6": 1}),
        ("<a>salt on the old road</a>", '"road salt"~3', {"salt … road": 1}),
        ("<a>小さな灯台の光</a>", "灯台", {"灯台": 1}),
        ("<a>loved</a>", "love OR loved", {"loved": 1}),
        ("<a><b k='Salt road'/><b k='Salt road'/></a>", "salt", {"Salt": 2}),
        ("<a>salt</a>", "-pepper", {}),
    ],
)
def test_spellings(tmp_path, xml, q, expected):
    shelf = Shelf(tmp_path).add(xml)
    assert spellings(shelf, q) == expected
    assert len(lines(shelf, q)) == sum(expected.values())


def test_context_crosses_tags_but_not_records(tmp_path):
    files = {"a.xml": "<a>gone</a>", "b.xml": "<a><l>one</l><l>two</l><l>three</l></a>"}
    shelf = Shelf(tmp_path).add(files | {"c.xml": "<a k='an old tale'>gone</a>"})
    assert lines(shelf, "two") == [("one ", "two", " three")]
    assert lines(shelf, "old") == [("an ", "old", " tale")]


def test_it_agrees_with_a_scan_across_blocks(tmp_path):
    chance, words = random.Random(4), ["Oak", "oak", "OAK", "elm", "Elm", "ash"]
    texts = {
        f"{n}.xml": " ".join(chance.choices(words, k=chance.randint(1, 90))) for n in range(20)
    }
    shelf = Shelf(tmp_path).add({name: f"<a>{text}</a>" for name, text in texts.items()}, 6)
    shelf.delete("3.xml")
    del texts["3.xml"]
    for q, pattern in ("oak", "oak"), ('"oak elm"', "oak elm"), ("e* OR ash", "elm|ash"):
        found = [m for text in texts.values() for m in re.finditer(pattern, text, re.IGNORECASE)]
        assert spellings(shelf, q) == Counter(match[0] for match in found)
        assert [(a[-9:], b, c[:9]) for a, b, c in lines(shelf, q)] == [
            (m.string[: m.start()][-9:], m[0], m.string[m.end() :][:9]) for m in found
        ]


def test_a_hit_that_spans_blocks_has_all_its_lines(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 2000)
    items = "".join(f"<item><n>{number} oak</n></item>" for number in range(5000))
    shelf = Shelf(tmp_path).add(f"<list>{items}</list>", pieces_per_block=1)
    found = concordance(shelf, "oak", "list")
    assert len(shelf.refs) > 1
    assert [line.before for line in found.lines(4998, 10)] == ["4998 ", "4999 "]


@pytest.mark.parametrize(
    ("loose", "exact"),
    [
        ("Liebe", "=Liebe"),
        ('(oak OR "elm tree") -ash', '(=oak OR ="elm tree") -=ash'),
        ("sp[@who='a b']:oak title:(a b)", "sp[@who='a b']:=oak title:(=a =b)"),
        ('"oak elm"~2 IL-6 why?', '="oak elm"~2 =IL-6 =why?'),
        ("oa* s?ng elm~1 year:[1 TO 2]", "oa* s?ng elm~1 year:[1 TO 2]"),
        ('in-record:"salt road"', 'in-record:="salt road"'),
    ],
)
def test_the_exact_spelling_switch(loose, exact):
    assert with_exact_spelling(loose, True) == with_exact_spelling(exact, True) == exact
    assert with_exact_spelling(exact, False) == loose
