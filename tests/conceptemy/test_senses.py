"""Each kind of evidence, on a vocabulary made up for it."""

import pytest


def nested(path, text="word"):
    steps = path.split("/")
    return "".join(f"<{s}>" for s in steps) + text + "".join(f"</{s}>" for s in reversed(steps))


TABLE_1 = {
    "name in author": ["author/name", "people/author/name"],
    "name in company": ["author/company/name", "book/author/company/name"],
    "name in book": ["author/book/name", "author/works/book/name"],
}
TABLE_2 = {
    "title in conference/book": ["conference/book/title"],
    "title in bookstore/book": ["bookstore/book/title"],
    "title in description": ["conference/author/description/title"],
}


def files_for(*tables):
    return [nested(path) for table in tables for paths in table.values() for path in paths]


@pytest.mark.parametrize(("tag", "table"), [("name", TABLE_1), ("title", TABLE_2)])
def test_the_papers_tables_come_out_alone_and_in_one_collection(groups, tag, table):
    assert groups(files_for(table), tag) == table
    assert groups(files_for(TABLE_1, TABLE_2), tag) == table


def test_the_root_still_counts_when_it_holds_many(groups):
    books = "<book><title>Tides</title></book>" * 3
    assert len(groups([f"<shop>{books}</shop>", f"<fair>{books}</fair>"], "title")) == 2


def test_a_thing_is_the_same_wherever_it_is_but_its_parts_take_its_meaning(groups):
    photo = "<photo><legend><line>a</line></legend><file>f</file></photo>"
    chart = "<chart><legend><line>b</line></legend><axis>x</axis></chart>"
    both = (photo + chart) * 2
    files = [f"<report><main>{both}</main><annex><sheet>{both}</sheet></annex></report>"]
    expected = {
        f"line in {thing}": [
            f"report/annex/sheet/{thing}/legend/line",
            f"report/main/{thing}/legend/line",
        ]
        for thing in ("photo", "chart")
    }
    assert groups(files, "line") == expected


def test_names_play_no_part(groups):
    photo = "<写真><説明><行>a</行></説明><名>f</名></写真>"
    chart = "<図><説明><行>b</行></説明><軸>x</軸></図>"
    files = [f"<報告><本文>{(photo + chart) * 2}</本文></報告>"]
    assert set(groups(files, "行")) == {"行 in 写真", "行 in 図"}


def test_repeated_and_numbered_levels_are_one_sense(groups):
    paths = ["law/text/part1/head", "law/text/part1/part2/head", "law/text/part1/part2/part3/head"]
    assert groups(list(map(nested, paths)), "head") == {"head in part*": paths}
    paths = ["/".join(["tree", "trunk", *["branch"] * depth, "leaf"]) for depth in (9, 3, 1)]
    assert groups(list(map(nested, paths)), "leaf") == {"leaf in branch": paths}


def test_numbered_siblings_are_not_levels(groups):
    match = "<match><team1><name>a</name></team1><team2><name>b</name></team2></match>"
    assert set(groups([match], "name")) == {"name in team1", "name in team2"}


FIELDS = "<bank>b</bank><sum>1</sum>"


def test_alternatives_are_one_sense(groups):
    payments = "".join(f"<payment><{how}>{FIELDS}</{how}></payment>" for how in ("giro", "wire"))
    assert groups([f"<books><year>{payments * 2}</year></books>"], "bank") == {
        "bank in payment": ["books/year/payment/giro/bank", "books/year/payment/wire/bank"]
    }


def test_twins_are_roles_and_need_no_host_to_explain_them(groups):
    sides = f"<payer>{FIELDS}</payer><payee>{FIELDS}</payee>"
    year = f"<sale><no>1</no>{sides}</sale><refund><why>w</why>{sides}</refund>" * 2
    found = groups([f"<books><year>{year}</year></books>"], "bank")
    assert {label: len(paths) for label, paths in found.items()} == {
        "bank in payer": 2,
        "bank in payee": 2,
    }


def test_sibling_lists_of_one_thing_are_roles(groups):
    ports = "<port><name>p</name></port>" * 2
    chip = f"<chip><inputs>{ports}</inputs><outputs>{ports}</outputs></chip>"
    assert set(groups([f"<board>{chip * 2}</board>"], "name")) == {
        "name in inputs",
        "name in outputs",
    }


def test_an_optional_wrapper_is_ignored(groups):
    steps = "<step>s</step>" * 3
    recipes = f"<recipe><n>1</n>{steps}</recipe><recipe><n>2</n><stage>{steps}</stage></recipe>"
    assert list(groups([f"<book>{recipes}</book>"], "step")) == ["step in recipe"]
    things = recipes.replace("<stage>", '<stage oven="hot">')
    assert len(groups([f"<book>{things}</book>"], "step")) == 2


def test_a_variant_belongs_to_what_it_restates(groups):
    def person(role, more=""):
        return f"<{role}><given>g</given><family>f</family>{more}</{role}>"

    people = [person(role) * 5 + person(role, person("spelt")) for role in ("singer", "writer")]
    found = groups([f"<disc><song>{''.join(people)}</song></disc>"], "family")
    assert found == {
        f"family in {role}": [f"disc/song/{role}/family", f"disc/song/{role}/spelt/family"]
        for role in ("singer", "writer")
    }


def test_a_division_away_from_home_takes_the_name_of_its_place(groups):
    inner = "<unit><head>h</head></unit>"
    outer = f"<unit><head>h</head>{inner * 2}</unit>"
    digest = f"<cover><digest><head>h</head>{inner}</digest></cover>"
    found = groups([f"<guide>{digest}<main>{outer * 3}</main><end>{inner}</end></guide>"], "head")
    assert found["head in digest"] == ["guide/cover/digest/head", "guide/cover/digest/unit/head"]
    assert len(found["head in unit"]) == 3


LETTER = """<letter><about><topic>tide</topic><place>Tide Mills</place></about><body>
    <para>The tide was out when we came to <place>Tide Mills</place> on the second day.</para>
    <para>We waited for the <slant>tide</slant> to turn, and then for a good while more.</para>
    <para>At last <heavy>the <slant>tide</slant></heavy> came in over all of the flats.</para>
    </body></letter>"""


def test_without_a_tag_formatting_joins_its_text_and_fields_do_not(groups):
    found = groups([LETTER], q="tide")
    assert found.pop("para in body") == [
        "letter/body/para",
        "letter/body/para/heavy/slant",
        "letter/body/para/slant",
    ]
    assert set(found) == {"topic in about", "place in about", "place in para"}


def test_formatting_that_was_asked_for_is_named_and_looks_through_other_formatting(groups):
    assert groups([LETTER], "slant") == {
        "slant in para": ["letter/body/para/heavy/slant", "letter/body/para/slant"]
    }


def test_another_vocabulary_does_not_disturb_the_groups(groups):
    things = nested("photo/legend/line") + nested("chart/legend/line")
    ours = f"<report><main>{things * 2}</main></report>"
    theirs = f"<atlas>{'<legend>text</legend>' * 50}</atlas>"
    assert groups([ours, theirs], "line") == groups([ours], "line")
