"""Internal and excluded parts stay out; escaped HTML is read as a browser shows it."""

from html import escape

import pytest

from tests.shelf import Shelf
from xmlsearch import limits
from xmlsearch.index import Block


def test_an_internal_element_is_not_indexed_and_its_siblings_keep_their_places(tmp_path):
    xml = '<d>a<n audience="Internal" by="donor">feud<x/></n>b<n audience="external">open</n></d>'
    shelf = Shelf(tmp_path).add(xml)
    assert [shelf.search(q).total for q in ("feud", "donor", "ab", "internal")] == [0, 0, 0, 0]
    assert [hit.xpath for hit in shelf.hits(tag="n")] == ["/d[1]/n[2]"]
    assert shelf.texts(tag="d") == ["a bopen"]
    assert shelf.search(tag="x").total == 0
    assert Block(shelf.refs[0].path).slots[0].withholds


def test_an_internal_list_stays_hidden_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 500)
    xml = f'<d><p>open</p><l audience="internal">{"<p>feud</p>" * 300}</l><l>open</l></d>'
    shelf = Shelf(tmp_path).add(xml, pieces_per_block=2)
    assert shelf.search("feud").total == 0
    assert [hit.xpath for hit in shelf.hits(tag="l")] == ["/d[1]/l[2]"]


@pytest.mark.parametrize(
    ("excluded", "left"),
    [
        ("EMAIL", ["draft note", "final", "ours", "x y"]),
        ("note[@type~='y']", ["final", "me", "ours", "us"]),
        ("by/email", ["draft note", "final", "ours", "us", "x y"]),
        ("@type", ["draft note", "final", "me", "ours", "us"]),
        ("/d/@*", ["draft note", "final", "me", "us", "x y"]),
        ("d", []),
    ],
)
def test_excluded_paths(tmp_path, excluded, left):
    xml = """<d k="ours"><by><email>me</email></by><email>us</email>
             <note type="x y">draft note</note><note>final</note></d>"""
    shelf = Shelf(tmp_path, excluded_paths=(excluded,)).add(xml)
    assert shelf.texts("ours OR me OR us OR x OR draft OR final") == left


POST = escape('<p class="lead">Caf&eacute; <b>op</b>ens</p><p>today<script>alert()</script></p>')


@pytest.mark.parametrize("entry", [f"<e><v>{POST}</v></e>", f'<e v="{POST}"/>'])
def test_escaped_html_is_indexed_as_its_visible_text(tmp_path, entry):
    shelf = Shelf(tmp_path).add(f"<feed>{entry * 10}</feed>")
    assert shelf.texts("cafe opens") == ["Café opens today"] * 10
    assert shelf.search("lead OR alert OR p OR openstoday").total == 0


@pytest.mark.parametrize(("tagged", "plain"), [(9, 0), (10, 10)])
def test_a_few_values_with_tags_stay_as_they_are(tmp_path, tagged, plain):
    shelf = Shelf(tmp_path).add(f"<feed>{f'<v>{POST}</v>' * tagged}{'<v>x</v>' * plain}</feed>")
    assert shelf.search("lead").total == tagged


def test_the_short_last_piece_of_a_large_file_is_read_like_the_first(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 3000)
    shelf = Shelf(tmp_path).add(f"<feed>{f'<e><v>{POST}</v></e>' * 43}</feed>", pieces_per_block=1)
    assert (shelf.search("opens").total, shelf.search("lead").total) == (43, 0)


@pytest.mark.parametrize(
    ("value", "q", "shown"),
    [
        ("<p>Darwin<sup>1</sup></p>", "darwin", "Darwin1"),
        ("<p><b>W</b>indmill</p>", "windmill", "Windmill"),
        ("<p>big<ref>Smith</ref></p>", "smith", "bigSmith"),
        ("<p>if n<m then stop</p>", "stop", "if n<m then stop"),
        ("<p>Ann <ann@example.org></p>", "example", "Ann <ann@example.org>"),
        ("<p>a <script> tag here</p>", "here", "a <script> tag here"),
        ("plain &amp; <python>", "python", "plain & <python>"),
    ],
)
@pytest.mark.parametrize("entry", ["<v>{}</v>", '<e v="{}"/>'])
def test_no_word_of_escaped_html_is_lost(tmp_path, entry, value, q, shown):
    shelf = Shelf(tmp_path).add(
        f"<feed>{entry.format(POST) * 10}{entry.format(escape(value))}</feed>"
    )
    assert shelf.texts(q) == [shown]
    assert [marked.lower() for marked in shelf.marked(q)] == [q]


@pytest.mark.parametrize("value", ["<html><css>", "<lib><name>css</name><title>x</title></lib>"])
def test_other_angle_brackets_are_not_html(tmp_path, value):
    shelf = Shelf(tmp_path).add(f"<feed>{f'<v>{escape(value)}</v>' * 12}</feed>")
    assert shelf.texts("css") == [value] * 12
