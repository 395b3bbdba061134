"""Snippets, titles and trails."""

import pytest

from tests.shelf import Shelf

TITLED = {
    "the title named after the record": (
        "<article><front><journal-title>Notes</journal-title><g><article-title>Tides"
        "</article-title></g></front><body><title>Methods</title><p>x</p></body></article>"
    ),
    "the first title inside a statement": (
        "<TEI><header><titleStmt><title>Tides</title><author>Roy</author></titleStmt></header>"
        "<text>x</text></TEI>"
    ),
    "a title all in italics": "<book><id>7</id><title><i>Tides</i></title><p>x</p></book>",
    "a catalogue field": (
        '<record><leader>0</leader><datafield tag="100"><s>x</s></datafield>'
        '<datafield tag="245"><s>Tides</s></datafield></record>'
    ),
    "a catalogue field's first part": (
        '<record><leader>x</leader><datafield tag="245"><subfield code="6">880-01</subfield>'
        '<subfield code="a">Tides /</subfield></datafield></record>'
    ),
    "text before type": "<p><d><TitleType>x</TitleType><TitleText>Tides</TitleText></d></p>",
    "a name key": '<map><n id="1"><t k="a" v="x"/><t k="name" v="Tides"/></n><n id="2"/></map>',
    "a name": "<ship><built>x</built><name>Tides</name></ship>",
    "its own name before a part's title": "<by><job><title>x</title></job><name>Tides</name></by>",
    "a short opening field": "<entry><focus>Tides</focus><body>x</body></entry>",
}


@pytest.mark.parametrize("xml", TITLED.values(), ids=TITLED)
def test_the_title_is_inferred(tmp_path, xml):
    assert [hit.title for hit in Shelf(tmp_path).add(xml).hits("x")] == ["Tides"]


def test_the_title_can_be_set(tmp_path):
    shelf = Shelf(tmp_path, title_path="@code").add('<b code="B-7"><title>Tides</title></b>')
    assert shelf.hits("tides")[0].title == "B-7"


def test_a_record_with_no_title_is_named_by_its_file(tmp_path):
    assert Shelf(tmp_path).add({"in/x.xml": "<p>fig</p>"}).hits("fig")[0].title == "in/x.xml"


def test_the_trail_lists_the_headings_above_a_hit(tmp_path):
    shelf = Shelf(tmp_path).add(
        """<aid><title>Estate</title><list><head>Estate, 1890-1950</head>
        <c><did><unittitle>Papers</unittitle></did>
          <c><did><unittitle>Deeds</unittitle></did></c>
          <c><did><unittitle>Letters</unittitle><date>1937</date></did></c></c>
        <c><did><unittitle>Maps</unittitle></did></c></list></aid>""",
    )
    (hit,) = shelf.hits("1937")
    assert (hit.title, hit.trail) == ("Estate", ["Papers", "Letters"])


def test_records_are_counted_beside_hits(tmp_path):
    xml = "<refs><ref><a>Lee</a><b>Lee</b></ref><ref><a>Lee</a></ref><ref><a>Roy</a></ref></refs>"
    result = Shelf(tmp_path).add(xml).search("lee")
    assert (result.total, result.records) == (3, 2)


def test_a_long_hit_is_shown_where_its_words_are_together(tmp_path):
    filler = "word " * 100
    text = f"red {filler} a red kite flew {filler}"
    (hit,) = Shelf(tmp_path).add(f"<d><h>before</h><p>{text}</p>after</d>").hits("red kite", "p")
    assert [hit.snippet[a:b] for a, b in hit.marks] == ["red", "kite"]
    assert hit.snippet in " ".join(text.split())
    assert hit.cut_before
    assert hit.cut_after


def test_marks_count_code_points(tmp_path):
    (hit,) = Shelf(tmp_path).add("<p>\n 😀 é  <b>fig</b></p>").hits("fig", "p")
    assert (hit.snippet, hit.marks) == ("😀 é fig", [(4, 7)])


def test_an_enormous_word_does_not_make_an_enormous_snippet(tmp_path):
    (hit,) = Shelf(tmp_path).add(f"<p>{'A' * 9000} fig {'C' * 9000}</p>").hits("fig")
    assert len(hit.snippet) <= 600
    assert [hit.snippet[a:b] for a, b in hit.marks] == ["fig"]


def test_an_element_with_no_text_shows_its_values(tmp_path):
    (hit,) = Shelf(tmp_path).add('<n id="4"><t k="road" v="Mill Lane"/></n>').hits("lane", "n")
    assert (hit.snippet, hit.marks) == ("4 road Mill Lane", [(12, 16)])
