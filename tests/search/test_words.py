"""What counts as a word, as a reader meets it: text in, marks out."""

import pytest

from tests.shelf import Shelf

FOUND = [
    # Folding.
    ("CAFÉ", "cafe", "CAFÉ"),
    ("Noe\u0308l", "noël", "Noe\u0308l"),
    ("Fußweg", "fussweg", "Fußweg"),
    ("Tromsø", "tromso", "Tromsø"),
    ("Œuvre", "oeuvre", "Œuvre"),
    ("İzmir", "izmir", "İzmir"),
    ("κόσμος", "ΚΟΣΜΟΣ", "κόσμος"),
    ("ψυχῇ", "ψυχη", "ψυχῇ"),
    ("װאָס", "וואס", "װאָס"),
    ("ﬂock", "flock", "ﬂock"),
    ("Waſſer", "wasser", "Waſſer"),
    ("ＸＭＬ", "xml", "ＸＭＬ"),
    ("שָׁלוֹם", "שלום", "שָׁלוֹם"),
    ("كِتَاب", "كتاب", "كِتَاب"),
    ("мёд", "мед", "мёд"),
    ("ｶﾞｽ", "ガス", "ｶﾞｽ"),
    ("har\u00adbour", "=harbour", "har\u00adbour"),
    ("\u1112\u1161\u11ab\u1100\u1173\u11af", "한글", "\u1112\u1161\u11ab\u1100\u1173\u11af"),
    # Punctuation.
    ("dʼArc", "d'arc", "dʼArc"),
    ("snake_case", "case", "case"),
    ("see 10.1016/S0140-67(20)301-5.", "10.1016/S0140-67(20)301-5", "10.1016/S0140-67(20)301-5"),
    ("http://a.org/find?id=3", "http://a.org/find?id=3", "http://a.org/find?id=3"),
    ("(-)-limonene", "(-)-limonene", "limonene"),
    ("COVID-19", "covid-1*", "COVID-19"),
    # Scripts without spaces.
    ("東京都庁", "京都", "京都"),
    ("東京\n 都庁", "京都", "京 都"),
    ("2020年", "2020年", "2020年"),
    ("東京、大阪", '"東京 大阪"', "東京、大阪"),
    ("서울대학교", "대학", "대학"),
    ("ภาษาไทยง่าย", "ไทย", "ไทย"),
    # Markup.
    ("<b>W</b>indmill", "windmill", "Windmill"),
    ("H<sub>2</sub>O", "h2o", "H2O"),
    ("H₂O", "h2o", "H₂O"),
    ("tide¹ rose", "tide", "tide"),
    ("wind<b>m</b>ill<note>Rebuilt</note>", "windmill", "windmill"),
    ("wind<b>m</b>ill<note>Rebuilt</note>", "rebuilt", "Rebuilt"),
    ('wind-\n <lb break="no"/>\n mill', "windmill", "windmill"),
    ('wind=<lb break="no"/>mill', "windmill", "windmill"),
    ("wind<!-- x -->mill<?pi y?>s", '"windmills"', "windmills"),
    ("<![CDATA[a < b & c]]>", '"b c"', "b & c"),
    ("an old <i>wind</i>mill turns", '"old windmill turns"', "old windmill turns"),
]
NOT_FOUND = [
    ("Noe\u0308lle", "lle"),
    ("край", '"краи"'),
    ("かき", "がき"),
    ("काम", "कम"),
    ("東京、都庁", "京都"),
    ("한 국", "한국"),
    ("Fuß", "=fuß"),
    ("<a>wind</a><b>mill</b>", "windmill"),
    ("see <c><a>wind</a><b>mill</b></c>", "windmill"),
    ("wind<!-- mill -->", "mill"),
    ("cats", '"cat"'),
]


@pytest.mark.parametrize(("content", "q", "marked"), FOUND)
def test_is_found_and_marked(tmp_path, content, q, marked):
    assert Shelf(tmp_path).add(f"<p>{content}</p>").marked(q) == [marked]


@pytest.mark.parametrize(("content", "q"), NOT_FOUND)
def test_is_not_found(tmp_path, content, q):
    assert Shelf(tmp_path).add(f"<p>{content}</p>").search(q).total == 0


def test_inflections_follow_xml_lang_then_the_collection(tmp_path):
    xml = '<d><p>chevaux</p><p xml:lang="de-AT">Häuser</p><p xml:lang="la">horses</p></d>'
    shelf = Shelf(tmp_path, language="fr").add(xml)
    assert shelf.texts("cheval") == ["chevaux"]
    assert shelf.texts("haus") == ["Häuser"]
    assert shelf.texts("horse") == []


def test_inflections_are_found_from_a_keyboard_without_accents(tmp_path):
    shelf = Shelf(tmp_path, language="fr").add("<p>chantées</p>")
    assert shelf.marked("chantee") == shelf.marked("chanter") == ["chantées"]


def test_only_the_words_of_a_proximity_search_are_marked(tmp_path):
    shelf = Shelf(tmp_path).add("<p>fox and hare or owl</p>")
    assert shelf.marked('"owl fox hare"~2') == ["fox", "hare", "owl"]
    assert shelf.marked('"fox fox"~9') == []


def test_a_word_is_found_on_both_sides_of_a_megabyte(tmp_path):
    shelf = Shelf(tmp_path).add("<d><p>first " + "filler, text. " * 90_000 + "last word</p></d>")
    assert shelf.marked('"text last word"') == ["text. last word"]
    assert shelf.marked("first") == ["first"]
