import pytest

from tests.shelf import Shelf, pieces_of
from xmlsearch import limits

PAPER = "<paper><title>t x</title><by><f>a</f><l>b</l></by><pages>1</pages><url>u</url></paper>"
ITEM = "<item><title>x one</title><link>u</link><description>some more</description></item>"
VOLUME = f"<volume><meta><year>1</year></meta>{PAPER * 5}</volume>"
FIELD = '<datafield tag="1" ind=" "><subfield>x</subfield></datafield>'
ACT = "<act><title>t</title><note>n</note>" + "<sp><who>w</who><l>x</l></sp>" * 120 + "</act>"
PARAGRAPH = f"<para>{'word ' * 30}</para>"
SECTION = f"<sect><title>x</title><note>n</note>{PARAGRAPH * 2}</sect>"
ROW = "<Row><c>x</c></Row>"
REF = "<ref><label>1</label><cite>x and a long citation</cite></ref>"

SHAPES = {
    "a bibliography": (f"<bib>{PAPER * 3}</bib>", 3),
    "a catalogue": (
        f"<collection>{f'<record><leader>0</leader>{FIELD * 9}</record>' * 2}</collection>",
        2,
    ),
    "one catalogue record": (f"<record><leader>0</leader>{FIELD * 9}</record>", 1),
    "entries of several sorts": (f"<bib>{PAPER * 2}{PAPER.replace('paper', 'thesis')}</bib>", 3),
    "a feed with many categories": (
        f"<channel><title/><link/>{'<category>c</category>' * 9}{ITEM * 3}</channel>",
        3,
    ),
    "a slim volume": (
        f"<volume><meta><by>{'editor ' * 9}</by></meta>"
        + "".join(PAPER.replace("<paper>", f'<paper id="{n}">') for n in range(4))
        + "</volume>",
        4,
    ),
    "a short harvest": (f"<oai><date>1</date><list>{ITEM * 2}</list></oai>", 2),
    "rows of a sheet": (
        f"<book><style><s/></style><sheet><table>{ROW * 9}</table></sheet></book>",
        9,
    ),
    "a short guide": (
        "<guide><title>t</title>" + "<s><title>a</title><p>x</p></s>" * 5 + "</guide>",
        1,
    ),
    "one record with subjects": (
        "<mods><t><title>t</title></t>"
        + "<subject><topic>x</topic><place>p</place></subject>" * 20
        + "</mods>",
        1,
    ),
    "a project with many parts": (
        f"<project><name>n</name><parts>{PAPER * 60}</parts></project>",
        1,
    ),
    "paragraphs alone": ("<body>" + "<p><run>x</run></p>" * 60 + "</body>", 1),
    "two entries of two sorts": (f"<bib>{PAPER}{PAPER.replace('paper', 'thesis')}</bib>", 2),
    "a manual": (f"<article><title>t</title>{SECTION * 4}</article>", 1),
    "a feed": (f"<rss><channel><title>n</title><link>u</link>{ITEM * 2}</channel></rss>", 2),
    "volumes of papers": (f"<set>{VOLUME * 2}</set>", 10),
    "a harvest": (f"<oai><date>1</date><list>{ITEM * 12}<token>t</token></list></oai>", 12),
    "an export with a header": (f"<e><head><by>z</by></head><all>{ITEM * 60}</all></e>", 60),
    "a map": ('<map><box n="1"/>' + '<node id="1" v="x"/>' * 4 + "</map>", 4),
    "plain entries named as a list": ("<docs><doc>x</doc><doc>x</doc></docs>", 2),
    "a play": (f"<play><title>t</title>{ACT * 5}</play>", 1),
    "a poem": ("<poem>" + "<l>x</l>" * 14 + "</poem>", 1),
    "a paper with many authors": (
        "<paper><title>x</title>"
        + "<by><f>x</f><l>b</l></by>" * 4
        + "<text>a b c d e</text></paper>",
        1,
    ),
    "an article with many references": (
        f"<article><front><t>x</t></front><back><refs>{REF * 80}</refs></back></article>",
        1,
    ),
}


@pytest.mark.parametrize(("xml", "records"), SHAPES.values(), ids=SHAPES)
def test_records_are_inferred(tmp_path, xml, records):
    assert Shelf(tmp_path).add(xml).search("x").records == records


def test_a_named_record_tag_overrides_the_inference(tmp_path):
    shelf = Shelf(tmp_path, record_tag="SP").add(f"<play><title>t</title>{ACT}</play>")
    assert shelf.search("x").records == 120
    assert shelf.search('"x w"').total == 0


def test_naming_the_root_makes_the_file_one_record(tmp_path):
    assert Shelf(tmp_path, record_tag="bib").add(f"<bib>{PAPER * 3}</bib>").search("x").records == 1


def test_a_large_file_that_is_no_list_is_cut_all_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 1000)
    lines = "".join(f"own{n} <t:l>line {n}</t:l>" for n in range(400))
    xml = f'<t:tei xmlns:t="u:t" k="v"><h>head</h><t:text><t:p>{lines}end</t:p></t:text></t:tei>'
    assert max(len(piece.xml) for piece in pieces_of(xml)) < 2000
    shelf = Shelf(tmp_path).add(xml, pieces_per_block=1)
    assert shelf.search("line", "l").total == 400
    assert [hit.xpath for hit in shelf.hits("399")] == ["/tei[1]/text[1]/p[1]/l[400]"]
    assert [hit.xpath for hit in shelf.hits("own3 own399")] == ["/tei[1]/text[1]/p[1]"]
    assert [hit.xpath for hit in shelf.hits("head end", "tei")] == ["/tei[1]"]
    assert shelf.search("head -end", "tei").total == 0
    assert shelf.search("v").total == shelf.search(tag="@k").total == 1
