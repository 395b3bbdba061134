"""Pages hold the whole record and every match, wherever they are cut."""

import os
import random
import re

import pytest
from lxml import etree, html

from tests.random_xml import at_xpath, parse, random_file
from tests.shelf import Shelf
from xmlsearch import limits
from xmlsearch.reading import NotFound, locate, open_page, paging

SEEDS = range(int(os.environ.get("SEEDS", "20")))


def opened(shelf, xpath="", q="", tag="", name="a.xml", **options):
    wanted = locate(shelf.snapshot, "c", name, xpath, staff=options.get("staff", False))
    return open_page(wanted, q, tag, **options)


def tree(page):
    return html.fragment_fromstring(page.html, create_parent=True)


def marked(page):
    return [mark.text_content() for mark in tree(page).iter("mark")]


def squeezed(texts):
    return "".join("".join(texts).split())


def cut_shelf(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(limits, "BLOCK_BYTES", rng.choice([900, 2500, limits.BLOCK_BYTES]))
    monkeypatch.setattr(paging, "PAGE_WEIGHT", rng.choice([150, 700, 10**6]))
    xml = random_file(rng)
    shelf = Shelf(tmp_path, record_tag="rec").add({"a.xml": random_file(rng), "b.xml": "<b/>"}, 3)
    shelf.add({"0.xml": "<r>oak</r>", "a.xml": xml}, rng.randint(1, 3))
    if rng.random() < 0.5:
        shelf.merge(rng.sample(shelf.refs, len(shelf.refs) // 2 + 1))
    return shelf, parse(xml), rng


@pytest.mark.parametrize("seed", SEEDS)
def test_the_pages_together_are_the_whole_file(tmp_path, monkeypatch, seed):
    shelf, root, _ = cut_shelf(tmp_path, monkeypatch, seed)
    numbers = range(1, opened(shelf).pages + 1)
    texts, tags = [], []
    for number in numbers:
        page = tree(opened(shelf, page=number, source=True))
        texts += page.xpath(".//text()[not(ancestor::b or ancestor::*[@class='gap'])]")
        tags += page.xpath(".//b[not(following-sibling::node()[1][@title='Begun earlier'])]")
    assert squeezed(texts) == squeezed(root.itertext())
    starts = [tag for tag in tags if not tag.text.startswith("</")]
    assert len(starts) == len(list(root.iter()))

    looks = " or ".join(f"starts-with(@class, '{name}')" for name in ("label", "key", "caption"))
    said = f"[not(ancestor::small or ancestor::a or ancestor::bdi or ancestor::*[{looks}])]"
    texts = []
    for number in numbers:
        page = tree(opened(shelf, page=number))
        for point in page.xpath(".//*[@class='point']"):
            point.text = ""
        for attribute in page.xpath(".//*[@class='row'][not(@data-step)]"):
            attribute.clear()
        texts += page.xpath(f".//text(){said}")
    assert squeezed(texts) == squeezed(root.itertext())


@pytest.mark.parametrize("source", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_every_match_is_marked_and_reached_in_order(tmp_path, monkeypatch, seed, source):
    shelf, root, _ = cut_shelf(tmp_path, monkeypatch, seed)
    expected = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        texts = [*element.values(), element.text] if event == "start" else [element.tail]
        expected += re.findall("oak|elm", " ".join(filter(None, texts)))
    first = opened(shelf, q="oak OR elm", source=source)
    assert first.matches == len(expected)
    numbered = {}
    for number in range(1, first.pages + 1):
        page = opened(shelf, q="oak OR elm", page=number, source=source)
        assert page.matches_before == len(numbered)
        numbered |= {int(m.get("data-match")): m.text for m in tree(page).iter("mark")}
    assert list(numbered.items()) == list(enumerate(expected, 1))
    for number in list(numbered)[:: max(1, len(numbered) // 8)]:
        page = opened(shelf, q="oak OR elm", match=number, source=source)
        [anchor] = tree(page).xpath(".//*[@id='hit']")
        assert (page.match, anchor.get("data-match")) == (number, str(number))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_xpath_opens_its_element_and_records_lead_to_each_other(tmp_path, monkeypatch, seed):
    shelf, root, rng = cut_shelf(tmp_path, monkeypatch, seed)
    hits = [hit for tag in ("*", "@k") for hit in shelf.hits(tag=tag) if hit.document == "a.xml"]
    for hit in rng.sample(hits, min(len(hits), 15)):
        page = opened(shelf, hit.xpath)
        assert page.focus.xpath == hit.xpath
        if not re.fullmatch(f"{re.escape(page.focus.record.xpath)}(/@k)?", hit.xpath):
            [anchor] = tree(page).xpath(".//*[@id='hit']")
            steps = "/".join(anchor.xpath("ancestor-or-self::*/@data-step"))
            assert hit.xpath.removesuffix("/@k").endswith("/" + steps)
    for hit in hits:
        if hit.path.endswith(("/rec", "/part")):
            found, element = (
                locate(shelf.snapshot, "c", "a.xml", hit.xpath),
                at_xpath(root, hit.xpath),
            )
            for step, sibling in (1, element.getnext()), (-1, element.getprevious()):
                beside = found.beside(step)
                assert (beside and at_xpath(root, beside.xpath)) is sibling
    total, entries = locate(shelf.snapshot, "c", "a.xml").entries(1, 5)
    assert (total, [at_xpath(root, each.xpath) for each in entries]) == (len(root), root[1:6])


def test_one_long_text_is_cut_between_characters(tmp_path, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_WEIGHT", 1000)
    text = "源氏の物語" * 500
    shelf = Shelf(tmp_path).add(f"<p>{text}</p>")
    pages = [opened(shelf, q="物語", page=n + 1) for n in range(opened(shelf).pages)]
    assert len(pages) > 5
    assert "".join(tree(page).text_content() for page in pages) == text
    assert "".join(mark for page in pages for mark in marked(page)) == "物語" * 500


@pytest.mark.parametrize(
    ("q", "tag", "marks", "count"),
    [
        ("salt", "", ["Salt", "salts", "salt"], 3),
        ("salt", "head", ["Salt"], 1),
        ("salt road", "", ["Salt", "salts", "salt", "road", "road"], 5),
        ("salt road", "p", ["salt", "road"], 2),
        ("salt -road", "p", ["salts"], 1),
        ('"salt road"', "", ["salt ", "road"], 1),
        ('"salt road" OR road', "", ["salt ", "road", "road"], 2),
        ('"old road"~2', "", ["old", "road"], 1),
        ("lantern", "", ["lan", "t", "ern"], 1),
        ("head:salt", "r", ["Salt"], 1),
        ("", "@k", ["road map"], 1),
        ("", "p", [], 3),
        ("-salt", "", [], 0),
    ],
)
def test_what_a_query_marks(tmp_path, q, tag, marks, count):
    xml = """<r><head>Salt</head><p>salts</p><p>old salt <i>road</i></p>
        <p k="road map">lan<sic>t</sic>ern</p></r>"""
    shelf = Shelf(tmp_path).add({"0.xml": xml, "a.xml": xml, "b.xml": xml})
    for source in False, True:
        page = opened(shelf, q=q, tag=tag, source=source)
        assert (marked(page), page.matches) == (marks, count)


def test_a_hit_opens_at_its_own_match_and_numbers_past_the_end_mean_the_last(tmp_path):
    shelf = Shelf(tmp_path).add("<r>oak <p><i>oak</i> oak</p> <p>none</p> oak</r>")
    assert opened(shelf, "/r[1]/p[1]", "oak").match == 3
    page = opened(shelf, "/r/p[2]", "oak")
    assert (page.match, page.matches_before) == (0, 3)
    assert opened(shelf, q="oak", match=99).match == 4
    assert opened(shelf, page=99).number == 1


@pytest.mark.parametrize(
    "xpath", ["/x[1]", "/r[2]", "/r/p[2]", "/r/p[0]", "/r/@no", "/r/@k/p", "//r//p", "[", "/r/n"]
)
def test_a_place_that_is_absent_or_hidden_is_not_found(tmp_path, xpath):
    shelf = Shelf(tmp_path).add('<r k="v"><p>a</p><n audience="internal">b</n></r>')
    with pytest.raises(NotFound):
        opened(shelf, xpath)
