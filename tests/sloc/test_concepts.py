import random

import numpy as np
import pytest

from sloc.extraction.units import find_units
from sloc.stream import FIELD, RECORD, SPACE
from tests.sloc.library import Library
from tests.sloc.texts import notes, paragraphs


def concepts(library, *texts, **options):
    return library.add(paragraphs(*texts, **options)).concepts()


def test_concepts_are_spelled_as_the_text_mostly_spells_them(library):
    texts = ["On the Salt Road, a café.", "The Salt Road and its café.", "A salt road; the cafe."]
    assert concepts(library, *texts) == {"Salt Road", "café"}


def test_inflections_are_one_concept(library):
    assert concepts(library, "the lanterns", "some lanterns", "a lantern") == {"lanterns"}


def test_stop_words_numbers_and_identifiers_are_not_concepts(library):
    text = "However, the 1941 ledger is at https://example.org/boxes/first or ms0012345, on p53."
    assert concepts(library, text) == {"ledger", "p53"}


def test_phrases_stop_at_punctuation_and_at_the_edges_of_fields(library):
    library.add("<notes><note><t>granite</t><p>quarry, wagon</p></note></notes>")
    assert library.concepts() == {"granite", "quarry", "wagon"}


def test_hyphens_and_links_stay_inside_a_phrase(library):
    texts = [
        f"{word}, the angle of attack, IL-6, an x-ray" for word in ("oak", "elm", "ash", "fir")
    ]
    assert concepts(library, *texts) == {
        "angle of attack",
        "IL-6",
        "x-ray",
        "oak",
        "elm",
        "ash",
        "fir",
    }


def test_markup_inside_a_word_is_read_through_but_a_note_mark_is_not(library):
    texts = [
        "a lan<sic>t</sic>ern",
        "the <label>1</label>Harbour",
        "CO<sub>2</sub> or soot<sup>3</sup>",
    ]
    assert concepts(library, *texts) == {"lantern", "Harbour", "CO2", "soot"}


@pytest.mark.parametrize("attributes", ["", ' xml:lang="de"'])
def test_stop_words_follow_the_language_whether_it_is_declared_or_not(library, attributes):
    text = "Der Leuchtturm und die Insel sind nicht mit dem Festland zu verwechseln."
    found = concepts(library, text, attributes=attributes)
    assert found == {"Leuchtturm", "Insel", "Festland", "verwechseln"}


def test_records_too_short_to_tell_take_the_language_of_their_file(library):
    titles = ["Les phares", "Une falaise", "Pour marins", "Dans ce port", "Avec les voiles"]
    assert concepts(library, *titles) == {"phares", "falaise", "marins", "port", "voiles"}


def test_a_stop_word_of_another_language_is_a_word_like_any(library):
    assert concepts(library, "The war and the hat were in the die.") == {"war", "hat", "die"}


def test_a_listed_word_is_a_concept_where_it_is_the_subject(library):
    fires = [f"The fire, that fire, one {word} fire and a fire." for word in ("oak", "elm", "ash")]
    others = [f"However, plot {number} has a hedge by a wall." for number in range(30)]
    found = concepts(library, *fires, *others)
    assert "fire" in found
    assert "However" not in found


def test_boilerplate_is_left_out(library):
    licence = (
        "<rights>Distributed under the Commons Attribution Licence</rights><by>Acme Press</by>"
    )
    found = library.add(notes(extra=licence)).concepts()
    assert "sourdough" in found
    assert not any(word in text for text in found for word in ("Licence", "Acme", "Commons"))


def test_fields_of_codes_are_left_out(library):
    records = "".join(
        f"<note><f>{code}</f><f>{title}</f></note>"
        for code, title in [
            ("OCLCF", "Bridges"),
            ("txt", "The NASA budget"),
            ("b 0 x1 dcu", "Dams"),
        ]
    )
    assert library.add(f"<notes>{records}</notes>").concepts() >= {"Bridges", "NASA budget", "Dams"}
    assert not library.concepts() & {"OCLCF", "txt", "dcu"}


def test_records_with_no_text_give_their_attribute_values(tmp_path):
    rows = "".join(
        f'<row id="{at}" kind="{kind}"/>' for at, kind in enumerate(["bakery", "ferry pier"] * 2)
    )
    library = Library(tmp_path, record_tag="row").add(f"<rows>{rows}</rows>")
    assert library.concepts() == {"bakery", "ferry pier"}


def test_internal_and_excluded_text_gives_no_concept(tmp_path):
    library = Library(tmp_path, excluded_paths=("donor",))
    library.add('<a><p>granite</p><donor>Whitlock</donor><p audience="internal">asbestos</p></a>')
    assert library.concepts() == {"granite"}


@pytest.mark.parametrize(
    ("words", "between"),
    [
        (
            ["图书馆", "博物馆", "铁路", "经济", "人工智能", "环境", "长江", "农业"],
            ["的", "和", "在", "是", "", "了"],
        ),
        (
            ["図書館", "鉄道", "コンピュータ", "東京", "データベース", "経済"],
            ["の", "は", "を", "について", "が"],
        ),
        (["도서관", "철도", "경제", "컴퓨터", "박물관"], ["은 ", "을 ", "에서 ", "의 ", " "]),
        (["ห้องสมุด", "รถไฟฟ้า", "เศรษฐกิจ", "มหาวิทยาลัย", "ตลาด"], ["และ", "ของ", "ที่", "ใน", " "]),
    ],
    ids=["zh", "ja", "ko", "th"],
)
def test_words_are_found_in_scripts_without_spaces(library, words, between):
    chance = random.Random(1)
    texts = [
        "".join(chance.choice(words) + chance.choice(between) for _ in range(5)) for _ in range(150)
    ]
    library.add(paragraphs(*texts)).build()
    found = library.root.knowledge.concepts
    commonest = {found.texts[row] for row in np.argsort(-found.units)[: len(words)]}
    assert commonest == set(words)


def test_a_long_record_is_cut_into_passages_between_fields():
    gaps = np.full(700, SPACE)
    gaps[[150, 300, 450]], gaps[[0, 600]] = FIELD, RECORD
    assert np.bincount(find_units(gaps)).tolist() == [300, 150, 150, 100]


@pytest.mark.parametrize(
    "xml",
    ["<a/>", "<a>1 2 3</a>", "<a>the</a>", "<a>oak</a>", '<a b="c"/>', "<a>あ</a>", "<a>-x'</a>"],
)
def test_next_to_no_text_builds_an_empty_neighborhood(tmp_path, xml):
    library = Library(tmp_path).add(xml).build()
    assert library.root.region_count == 0
    assert library.suggest("", "a") == library.widen("oak") == []
