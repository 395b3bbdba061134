"""Files as people save them give the same text as clean ones, or a refusal that names the cause."""

import codecs

import pytest

from tests.shelf import Shelf, pieces_of
from xmlsearch import limits
from xmlsearch.limits import Refusal

CLEAN = "<a>Grüße</a>"


def declared(encoding):
    return f'<?xml version="1.0" encoding="{encoding}"?>\r\n{CLEAN}'


SAME_AS_CLEAN = {
    "latin-1": declared("ISO-8859-1").encode("latin-1"),
    "latin-1 by Python's name": declared("latin-1").encode("latin-1"),
    "windows": declared("windows-1252").encode("cp1252"),
    "utf-16": declared("UTF-16").encode("utf-16"),
    "utf-16 without a mark": declared("UTF-16BE").encode("utf-16-be"),
    "utf-16 saved over a utf-8 declaration": ("\n" + declared("utf-8")).encode("utf-16"),
    "utf-8 that says it is utf-16": declared("utf-16").encode(),
    "utf-32": declared("UTF-32").encode("utf-32"),
    "utf-8 with a mark": codecs.BOM_UTF8 + declared("utf-8").encode(),
    "blank lines first": b"\r\n \n" + declared("utf-8").encode(),
    "no DTD": "<a>Gr&uuml;&szlig;e</a>",
    "standalone": '<?xml version="1.0" standalone="yes"?><a>Gr&uuml;ße</a>',
    "an absent DTD": '<!-- x --><!DOCTYPE a PUBLIC "-//A//EN" "a.dtd"><a>Gr&uuml;ße</a>',
    "its own entities": '<!DOCTYPE a [<!ENTITY g "Gr&uuml;">]><a>&g;&szlig;e</a>',
    "an absent entity set": '<!DOCTYPE a [<!ENTITY % i SYSTEM "iso.ent">%i;]><a>Gr&uuml;ße</a>',
    "CDATA and comments": "<a>Gr<!-- x --><![CDATA[üß]]>e</a>",
}


@pytest.mark.parametrize("data", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_gives_the_clean_text(data):
    assert [piece.xml.decode() for piece in pieces_of(data)] == [CLEAN]


@pytest.mark.parametrize(
    ("named", "real", "text"),
    [
        ("ISO-8859-1", "cp1252", "cœur"),
        ("ISO-8859-1", "latin-1", "a\x81"),
        ("Shift_JIS", "cp932", "髙①"),
        ("Windows-31J", "cp932", "髙"),
        ("gb2312", "gbk", "镕"),
    ],
)
def test_a_file_may_be_in_the_usual_superset_of_its_encoding(named, real, text):
    (piece,) = pieces_of(f'<?xml version="1.0" encoding="{named}"?><a>{text}</a>'.encode(real))
    assert piece.xml.decode() == f"<a>{text}</a>"


def test_entities_come_from_companions_and_may_hold_markup():
    companions = {"d/a.dtd": '<!ENTITY % m SYSTEM "m.ent">%m;', "d/m.ent": '<!ENTITY w "<b>x</b>">'}
    (piece,) = pieces_of('<!DOCTYPE a SYSTEM "d/a.dtd"><a>&w;&w;</a>', companions=companions)
    assert piece.xml == b"<a><b>x</b><b>x</b></a>"


def test_a_dtd_may_lack_a_standard_entity_or_redefine_one():
    companions = {"a.dtd": '<!ENTITY copy "Gr">'}
    (piece,) = pieces_of('<!DOCTYPE a SYSTEM "a.dtd"><a>&copy;&uuml;ße</a>', companions=companions)
    assert piece.xml.decode() == CLEAN


@pytest.mark.parametrize(
    "template",
    [
        '<!DOCTYPE a [<!ENTITY s SYSTEM "{text}">]><a>&s;</a>',
        '<!DOCTYPE a SYSTEM "{dtd}"><a>&s;</a>',
        '<!DOCTYPE a [<!ENTITY % p SYSTEM "file://{dtd}">%p;]><a>&s;</a>',
    ],
)
def test_nothing_else_is_read_from_disk(tmp_path, template):
    (tmp_path / "s.txt").write_text("confidential")
    (tmp_path / "s.dtd").write_text('<!ENTITY s "confidential">')
    with pytest.raises(Refusal) as refused:
        pieces_of(template.format(text=tmp_path / "s.txt", dtd=tmp_path / "s.dtd"))
    assert "confidential" not in str(refused.value)


GROWING = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
REFUSED = [
    ("\n\n<a>\n<b>this & that</b></a>", "line 4", "&amp;"),
    ("<a>\n<b></a>", "line 2", "closed"),
    ("<a>\n\n&vessel;</a>", "line 3", "vessel"),
    ('<!DOCTYPE a SYSTEM "gone.dtd">\n<a k="&vessel;"/>', "line 2", "vessel"),
    ('<!DOCTYPE a [<!ENTITY c SYSTEM "part.xml">]><a>&c;</a>', "part.xml", "not among"),
    ("<a>\nGrüße</a>".encode("latin-1"), "line 2", "encoding"),
    (declared("us-ascii"), "line 2", "us-ascii"),
    (declared("klingon"), "line 1", "klingon"),
    ("<a>x</a><a>y</a>", "line 1", "one outermost"),
    ("<a><b>cut sho", "line 1", "ends too early"),
    ("<a>\x0c</a>", "line 1", "control character"),
    ("<a><x:b/></a>", "line 1", "prefix"),
    ("", "line 1", "empty"),
    (f'<!DOCTYPE a [<!ENTITY e0 "abcdefgh">{GROWING}]><a>&e10;</a>', "limit", "entity growth"),
    ("<a>" * 3000 + "</a>" * 3000, "limit", "256 levels"),
]


@pytest.mark.parametrize(("data", "where", "cause"), REFUSED, ids=[r[2] for r in REFUSED])
def test_is_refused_with_its_cause(data, where, cause):
    with pytest.raises(Refusal) as refused:
        pieces_of(data)
    assert where in str(refused.value)
    assert cause in str(refused.value)


def test_harmless_faults_do_not_hide_a_real_one():
    sloppy = '<b xmlns="not a uri"/>'
    assert pieces_of(f"<a>{sloppy}</a>")
    with pytest.raises(Refusal):
        pieces_of(f'<!DOCTYPE a SYSTEM "gone.dtd"><a>{sloppy * 200}&vessel;</a>')


def test_namespaces_duplicate_ids_and_escapes(tmp_path):
    shelf = Shelf(tmp_path).add(
        '<r xmlns="urn:a" xmlns:q="urn:q"><q:p xml:id="1" q:k="a&quot;&gt;&amp;lt;">fig</q:p>'
        '<p xml:id="1">fig &amp;lt; /&gt;</p></r>'
    )
    assert [(hit.xpath, hit.snippet) for hit in shelf.hits("fig", "p")] == [
        ("/r[1]/p[1]", "fig"),
        ("/r[1]/p[2]", "fig &lt; />"),
    ]
    assert shelf.texts(tag="@k") == ['a">&lt;']
    assert shelf.texts("urn") == []


def test_the_deepest_file_allowed_is_searchable(tmp_path):
    shelf = Shelf(tmp_path).add("<a>x " * 256 + "fig" + "</a>" * 256)
    assert [hit.xpath for hit in shelf.hits("fig")] == ["/a[1]" * 256]
    with pytest.raises(Refusal, match="256 levels"):
        shelf.add("<a>" * 257 + "</a>" * 257)


def test_a_record_past_its_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(limits, "RECORD_BYTES", 4000)
    assert pieces_of(f"<a><b>{'x ' * 1500}</b></a>")
    with pytest.raises(Refusal, match="limit"):
        pieces_of(f"<a><b>{'x ' * 4000}</b></a>")


def test_too_many_distinct_paths_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DISTINCT_PATHS", 10)
    Shelf(tmp_path).add({f"{n}.xml": f"<a{n}/>" for n in range(20)})
    with pytest.raises(Refusal, match=r"ids\.xml has more distinct paths"):
        Shelf(tmp_path).add({"ids.xml": "<a>" + "".join(f"<i{n}/>" for n in range(20)) + "</a>"})
