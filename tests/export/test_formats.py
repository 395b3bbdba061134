"""What each format says of the hits."""

import csv
import io
import json
import os
import random
import tracemalloc

import pytest

from tests.random_xml import at_xpath, parse, random_file, shape
from tests.shelf import Shelf
from xmlsearch import limits
from xmlsearch.export import FORMATS, Export, batches
from xmlsearch.search import Request, Search


def chunks(shelf, form, q="", tag="", columns=(), **more):
    return FORMATS[form].write(Export(Search(shelf.snapshot, Request(q, tag, **more)), columns))


def rows(shelf, *arguments, **more):
    text = b"".join(chunks(shelf, "csv", *arguments, **more)).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def lines(shelf, *arguments, **more):
    return list(map(json.loads, b"".join(chunks(shelf, "jsonl", *arguments, **more)).splitlines()))


def hits(shelf, *arguments, **more):
    return list(parse(b"".join(chunks(shelf, "xml", *arguments, **more))))


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "20"))))
def test_xml_rebuilt_from_the_table_equals_the_source(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(limits, "BLOCK_BYTES", rng.choice([900, 2500, limits.BLOCK_BYTES]))
    monkeypatch.setattr(batches, "_BATCH_BYTES", rng.choice([3000, 10**6]))
    files = {f"{n}.xml": random_file(rng) for n in range(4)}
    shelf = Shelf(tmp_path, record_tag="rec").add(files, rng.randint(1, 4))
    files["1.xml"] = random_file(rng)
    shelf.add({"1.xml": files["1.xml"]}, 2)
    if rng.random() < 0.5:
        shelf.merge(rng.sample(shelf.refs, len(shelf.refs) // 2 + 1))
    sources = {name: parse(xml) for name, xml in files.items()}

    exported = hits(shelf, tag="*")
    assert len(exported) == sum(len(list(root.iter())) for root in sources.values())
    assert len({(hit.get("document"), hit.get("xpath")) for hit in exported}) == len(exported)
    for hit in exported:
        [fragment] = hit.find("content")
        assert shape(fragment) == shape(at_xpath(sources[hit.get("document")], hit.get("xpath")))
    for hit in hits(shelf, tag="@*"):
        assert hit.findtext("content") == at_xpath(sources[hit.get("document")], hit.get("xpath"))

    listed = lines(shelf, tag="*")
    assert [(row["xpath"], row["text"]) for row in rows(shelf, tag="*")] == [
        (line["xpath"], line["text"]) for line in listed
    ]
    for line in listed:
        element = at_xpath(sources[line["document"]], line["xpath"])
        values = [value for each in element.iter() for value in each.values()]
        expected = "".join("".join(element.itertext()).split()) or "".join("".join(values).split())
        assert "".join(line["text"].split()) == expected


def test_each_format_has_the_fields_of_the_search_and_the_added_columns(tmp_path):
    xml = """<book year="1899"><title>Salz &amp; Straße</title><by>Ann</by><by>Bo "B"</by>
        <p>the salt, <i>road</i></p></book>"""
    shelf = Shelf(tmp_path).add({"a b/é.xml": xml})
    [shown] = shelf.search("salt", limit=1).as_json()["hits"]
    fields = {
        key: shown[key] for key in ("collection", "document", "title", "path", "xpath", "url")
    }
    asked = "salt", "", ["by", "@year", " ", "by", "none"]
    added = {"by": 'Ann; Bo "B"', "'@year": "1899", "none": ""}
    assert rows(shelf, *asked) == [fields | {"text": "the salt, road"} | added]
    added = {"by": ["Ann", 'Bo "B"'], "@year": ["1899"], "none": []}
    assert lines(shelf, *asked) == [fields | {"text": "the salt, road", "columns": added}]
    [hit] = hits(shelf, *asked)
    assert dict(hit.attrib) == fields
    columns = [(each.get("path"), each.text) for each in hit.iter("column")]
    assert columns == [("by", "Ann"), ("by", 'Bo "B"'), ("@year", "1899")]


def test_no_hits_give_a_header_alone(tmp_path):
    shelf = Shelf(tmp_path).add("<r>salt</r>")
    assert b"".join(chunks(shelf, "csv", "none")).count(b"\n") == 1
    assert lines(shelf, "none") == hits(shelf, "none") == rows(shelf) == []


def test_a_spreadsheet_evaluates_nothing(tmp_path):
    risky = ["=1+1", "+1+1", "-2+3", "@SUM(A1)", "＝1", '=A1","=B1']
    texts = "".join(f"<v>{text}</v>" for text in [*risky, "-97.74", "a=b"])
    found = rows(Shelf(tmp_path).add({"\t=x.xml": f"<r>{texts}</r>"}), tag="v", columns=["v"])
    expected = ["'" + text for text in risky] + ["-97.74", "a=b"]
    assert [row["text"] for row in found] == [row["v"] for row in found] == expected
    assert {row["document"] for row in found} == {"'\t=x.xml"}


def test_only_a_cell_is_cut_short_and_it_says_so(tmp_path):
    text = "salt " * 9000 + "end"
    shelf = Shelf(tmp_path).add(f"<r>{text}</r>")
    assert rows(shelf, "salt")[0]["text"] == text[: limits.CELL_CHARACTERS - 1] + "…"
    assert lines(shelf, "salt")[0]["text"] == text


def test_a_file_name_that_xml_cannot_hold_still_gives_xml(tmp_path):
    [hit] = hits(Shelf(tmp_path).add({'a\x01<"\n.xml': "<r>salt</r>"}), "salt")
    assert hit.get("document") == 'a\ufffd<"\n.xml'


def test_escaped_html_comes_back_as_it_was(tmp_path):
    item = '<item a="&lt;b&gt;100%&lt;/b&gt; x"><d>&lt;p&gt;salt &amp;amp; %s&lt;/p&gt;</d></item>'
    xml = f"<items>{item * 12}<item><d>&lt;br&gt;</d></item></items>"
    shelf = Shelf(tmp_path).add(xml)
    assert lines(shelf, "salt")[0]["text"] == "salt & %s"
    assert shape(hits(shelf, tag="items")[0].find("content")[0]) == shape(parse(xml))


@pytest.mark.parametrize("form", FORMATS)
def test_nothing_hidden_is_written(tmp_path, form):
    xml = """<r code="secret"><p>salt <n audience="internal" by="secret">secret</n>road</p>
        <price>secret</price></r>"""
    shelf = Shelf(tmp_path, excluded_paths=("price", "@code")).add(xml)
    columns = ["n", "price", "@code", "@by", "*", "@*"]
    written = b"".join(chunks(shelf, form, tag="*", columns=columns))
    assert b"salt road" in written
    assert not any(word in written for word in (b"secret", b"internal", b"<price", b"xmlsearch-"))


def test_a_group_or_a_path_narrows_it(tmp_path):
    xml = "<r><firm><name>oak a</name><x/></firm><author><name>oak b</name><y/></author></r>"
    shelf = Shelf(tmp_path).add(xml)
    groups = shelf.search("oak", "name").groups
    assert len(groups) == 2
    for group in groups:
        for narrowing in {"group": group.key}, {"path": group.paths[0].place}:
            found = lines(shelf, "oak", "name", ["name"], **narrowing)
            assert [line["columns"]["name"] for line in found] == [[group.hits[0].snippet]]


def test_bad_columns_are_refused_before_anything_is_written(tmp_path):
    search = Search(Shelf(tmp_path).add("<r>salt</r>").snapshot, Request("salt"))
    for columns in ["a[b"], [f"c{n}" for n in range(101)], ["a" * 5000]:
        with pytest.raises(limits.Refusal):
            Export(search, columns)


@pytest.mark.parametrize("form", FORMATS)
def test_memory_does_not_follow_the_size_of_the_export(tmp_path, form):
    shelf = Shelf(tmp_path).add(f"<r><big>{'word ' * 5000}</big>{'<v>salt</v>' * 2000}x</r>")
    written = chunks(shelf, form, "salt", "v", ["big"])
    tracemalloc.start()
    size = sum(map(len, written))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size > 45 * limits.MB > 3 * peak
