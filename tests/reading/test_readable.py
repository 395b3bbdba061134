"""How vocabularies that the product has never seen are laid out."""

import pytest

from tests.reading.test_pages import opened, tree
from tests.shelf import Shelf


@pytest.fixture
def show(tmp_path):
    return lambda xml, **options: tree(opened(Shelf(tmp_path).add(xml), **options))


def texts(page, xpath):
    return [" ".join(each.text_content().split()) for each in page.xpath(xpath)]


def test_markup_in_a_sentence_stays_in_it_and_fields_have_labels(show):
    page = show("<brief><ort>Wien</ort><satz>Der <wer>Graf</wer> kam.</satz></brief>")
    assert texts(page, ".//*[@class='label']") == ["ort", "satz"]
    assert texts(page, ".//*[@class='row']/div") == ["Wien", "Der Graf kam."]
    assert page.xpath(".//*[@data-step='wer[1]']")[0].tag == "span"


def test_long_repeated_texts_are_paragraphs_whatever_their_name(show):
    page = show(f"<werk><nr>1</nr>{('<abs>' + 'wort ' * 30 + '</abs>') * 3}</werk>")
    assert len(page.xpath(".//*[@class='para']")) == 3


def test_headings_nest_and_make_the_outline(tmp_path):
    xml = """<book><title>B</title><sec><title>One</title><p>x</p>
        <sec><title>Inner</title><p>y</p></sec></sec><sec><title>Two</title><p>z</p></sec></book>"""
    page = opened(Shelf(tmp_path, record_tag="book").add(xml))
    headings = [(each.tag, each.text) for each in tree(page).iter("h2", "h3")]
    assert headings == [("h2", "One"), ("h3", "Inner"), ("h2", "Two")]
    entries = [(each.text, each.depth) for each in page.outline.entries]
    assert entries == [("One", 0), ("Inner", 1), ("Two", 0)]
    assert page.outline.entries[1].xpath == "/book[1]/sec[1]/sec[1]"


def test_a_long_outline_says_what_it_leaves_out(tmp_path):
    xml = f"<book>{'<div><head>H</head><p>text</p></div>' * 300}</book>"
    outline = opened(Shelf(tmp_path, record_tag="book").add(xml)).outline
    assert outline.left_out > 0
    assert len(outline.entries) + outline.left_out == 300


def test_data_in_attributes_is_shown(show):
    page = show('<node id="7"><tag k="name" v="Clay Pit"/><nd ref="9"/></node>')
    assert texts(page, ".//*[@class='pair']") == ["id 7", "ref 9"]
    assert texts(page, ".//*[@data-step='tag[1]']/*") == ["name", "Clay Pit"]


def test_attributes_that_tell_fields_apart_are_their_labels(show):
    fields = "".join(
        f'<f tag="{tag}" same="x"><s code="a">One</s><s code="b">Two</s></f>' for tag in (245, 650)
    )
    page = show(f"<rec><leader>l</leader>{fields}</rec>", xpath="/rec")
    assert texts(page, ".//*[@data-step='f[1]']/*") == ["f 245", "a One b Two"]


def test_a_table_is_a_table(show):
    cells = '<tr><td colspan="2">a</td><td align="left"/></tr><tr><td colspan="x">b</td></tr>'
    page = show(f'<d><p>before <table><col width="9"/>{cells}</table> after</p></d>')
    assert texts(page, ".//table/tr/td") == ["a", "", "b"]
    assert page.xpath(".//td/@colspan") == ["2"]
    assert "".join(page.text_content().split()) == "beforetableabafter"


def test_words_are_joined_and_parted_as_a_search_reads_them(show):
    xml = '<p>Gar-\n <lb break="no"/>ten<lb/>und <n><a>Ann</a><b>Bo</b></n></p>'
    page = show(xml, q="garten")
    assert page.text_content() == "Gartenund Ann Bo"
    assert len(page.xpath(".//br")) == 1
    assert "Gar-" in show(xml, source=True).text_content()


def test_text_has_its_language_and_finds_its_direction(show):
    page = show('<d xml:lang="de"><p xml:lang="ar">مرحبا</p><p xml:lang="&quot;x">b</p></d>')
    assert page.xpath(".//@lang") == ["de", "ar"]
    assert page.xpath(".//*[@lang='ar']/@dir") == ["auto"]


def test_only_web_addresses_are_links(show):
    page = show('<d><a>https://example.org/?a&amp;b</a><a>javascript:x</a><a>http://x"y</a></d>')
    assert page.xpath(".//a/@href") == ["https://example.org/?a&b"]


@pytest.mark.parametrize("source", [False, True])
def test_markup_from_a_document_stays_text(show, source):
    xml = """<html onload="x"><script src="&quot;&gt;&lt;img&gt;">&lt;img src=x&gt; img</script>
        <p>a <style title="&quot; onclick=&quot;x">b</style><iframe n="&lt;img&gt;"/></p></html>"""
    page = show(xml, q="img", source=source)
    assert not page.xpath(".//img | .//script | .//style | .//iframe | .//@onload | .//@onclick")
    assert "<img src=x>" in page.text_content()


@pytest.mark.parametrize("source", [False, True])
def test_hidden_elements_are_for_staff(tmp_path, source):
    xml = '<r><p>open<n audience="internal">secret &lt;b&gt;</n></p><price v="99"/></r>'
    shelf = Shelf(tmp_path, excluded_paths=("price",)).add(xml)
    public = opened(shelf, source=source).html
    assert "open" in public
    assert not any(word in public for word in ("secret", "price", "99", "internal"))
    withheld = texts(tree(opened(shelf, source=source, staff=True)), ".//*[@class='withheld']")
    assert "secret" in withheld[0]
    assert "99" in withheld[1]


def test_escaped_html_is_read_as_text_and_kept_in_the_source(show):
    xml = f"<items>{'<item><d>&lt;p&gt;salt&lt;/p&gt;</d></item>' * 12}</items>"
    assert texts(show(xml, xpath="/items/item"), ".//*[@data-step='d[1]']/div") == ["salt"]
    assert "<p>salt</p>" in show(xml, xpath="/items/item", source=True).text_content()


def test_a_list_is_named_by_its_header_or_else_by_its_place(tmp_path):
    papers = "<paper><title>P</title></paper>" * 2
    meta = "<meta><booktitle>One</booktitle></meta>"
    xml = f"<set><vol>{meta}{papers}</vol><vol>{papers}</vol></set>"
    page = opened(Shelf(tmp_path, record_tag="paper").add(xml))
    assert [entry.text for entry in page.outline.entries if not entry.depth] == ["One", "vol 2"]
