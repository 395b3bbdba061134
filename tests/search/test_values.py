"""Which values of a path belong to a hit."""

import numpy as np
import pytest

from tests.shelf import Shelf
from xmlsearch import limits
from xmlsearch.documents import parse_tag_path
from xmlsearch.search import Request, Search
from xmlsearch.search.values import hit_values

PLAY = """<play><title>Tide</title><scene>
<stage>love enters</stage>
<sp who="#ann"><speaker>Ann</speaker><l>love one</l><l>love two</l></sp>
<sp who="#bo"><speaker>Bo</speaker><l>no</l><l>love <hi>three</hi></l></sp>
</scene></play>"""


def values(shelf, path, q="", tag=""):
    return hit_values(Search(shelf.snapshot, Request(q, tag)).hits, parse_tag_path(path))


def volumes(papers):
    return "<set>{}</set>".format(
        "".join(
            f'<volume id="v{year}"><meta><year>{year}</year><place>Oslo</place></meta>'
            + "".join(
                f"<paper><title>salt {n}</title><pages>{n}</pages><doi>d</doi></paper>"
                for n in range(papers)
            )
            + "</volume>"
            for year in (2019, 2020)
        )
    )


@pytest.mark.parametrize(("path", "ann", "bo"), [("@who", "#ann", "#bo"), ("speaker", "Ann", "Bo")])
def test_a_line_has_its_own_speaker_and_a_direction_between_speeches_none(tmp_path, path, ann, bo):
    found = values(Shelf(tmp_path).add(PLAY), path, "love")
    assert found.joined() == ["", ann, ann, bo]
    assert dict(zip(found.texts, found.counts().tolist(), strict=True)) == {ann: 2, bo: 1}
    assert found.having(ann).tolist() == [False, True, True, False]
    assert found.having("").tolist() == [True, False, False, False]
    assert [found.texts[at] for at in found.first()[1:]] == [ann, ann, bo]
    assert found.first()[0] == -1


def test_a_hit_has_every_value_inside_it_and_those_of_its_record(tmp_path):
    shelf = Shelf(tmp_path).add(PLAY)
    assert values(shelf, "@who", tag="scene").lists() == [["#ann", "#bo"]]
    assert values(shelf, "title", "three").joined() == ["Tide"]
    assert values(shelf, "l", "three").joined() == ["love three"]
    assert values(shelf, "nothing", "three").joined() == [""]
    assert values(shelf, "title", "absent").joined() == []


def test_an_article_has_its_own_year_and_a_citation_has_its(tmp_path):
    cited = "".join(f"<ref><cite><t>salt</t><year>{y}</year></cite></ref>" for y in (1950, 1960))
    xml = f"""<article><front><date><year>2001</year></date></front><body><p>salt</p></body>
        <back><ack><p>salt</p></ack><refs>{cited}</refs></back></article>"""
    found = values(Shelf(tmp_path).add(xml), "year", "salt")
    assert found.joined() == ["2001", "2001", "1950", "1960"]


def test_a_record_takes_nothing_from_other_entries(tmp_path):
    fields = "<author>A</author><author>B</author><author>A</author><title>salt</title><y>1</y>"
    xml = f"<list><thesis>{fields}<school>S</school></thesis>{f'<art>{fields}</art>' * 60}</list>"
    shelf = Shelf(tmp_path).add(xml)
    assert values(shelf, "school", "salt").joined() == ["S"] + [""] * 60
    assert set(values(shelf, "author", "salt").joined()) == {"A; B"}


@pytest.mark.parametrize("block_bytes", [limits.BLOCK_BYTES, 700])
def test_a_paper_has_the_year_of_its_volume(tmp_path, monkeypatch, block_bytes):
    monkeypatch.setattr(limits, "BLOCK_BYTES", block_bytes)
    shelf = Shelf(tmp_path, record_tag="paper").add(volumes(40), pieces_per_block=2)
    assert values(shelf, "year", "salt").joined() == ["2019"] * 40 + ["2020"] * 40
    assert values(shelf, "volume/@id", "salt").joined() == ["v2019"] * 40 + ["v2020"] * 40
    pages = [str(n) for n in range(40)]
    assert values(shelf, "pages", tag="volume").lists() == [pages, pages]


def test_hidden_elements_give_no_value(tmp_path):
    xml = '<r><p>salt</p><note audience="internal" by="x">secret</note><price>9</price></r>'
    shelf = Shelf(tmp_path, excluded_paths=("price",)).add(xml)
    for path in "note", "price", "@by":
        assert values(shelf, path, "salt").joined() == [""]
    assert values(shelf, "r", "salt").joined() == ["salt"]


@pytest.mark.parametrize("most", [None, 2, 7])
def test_many_texts_are_read_as_each_is(tmp_path, most):
    xml = """<r><p a=" x  y ">Gär-\n<lb break="no"/>ten <b> b</b></p><e/>
        <n k="1" v="2"><t k="3"/></n><p>z</p><n k="last"/></r>"""
    block = Shelf(tmp_path).add(xml).snapshot.parts[0].block
    nodes = np.arange(len(block.parent))
    for some in nodes, nodes[::-1], nodes[:0], nodes[-1:]:
        assert block.texts(some, most) == [block.text(node, most) for node in some.tolist()]


def test_an_empty_element_gives_its_attributes_only_where_that_is_how_data_is_kept(tmp_path):
    dates = "<date>1901</date>", "<date>1902</date>", '<date era="ce"/>'
    items = "".join(f'<item><t>salt</t>{date}<at lat="5"/></item>' for date in dates)
    shelf = Shelf(tmp_path).add(f"<items>{items}</items>")
    assert values(shelf, "date", "salt").joined() == ["1901", "1902", ""]
    assert values(shelf, "at", "salt").joined() == ["5"] * 3
