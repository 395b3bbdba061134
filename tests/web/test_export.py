"""Exports through the site and the command line."""

import csv
import json

import pytest
from lxml import etree

from tests.web.pages import PLAYS, Page


def rows(client, **parameters):
    text = client.get("/export.csv", parameters).getvalue().decode("utf-8-sig")
    return list(csv.DictReader(text.splitlines()))


def test_an_export_has_the_hits_of_the_search_and_their_links_open(client, ingest):
    ingest("plays", PLAYS)
    ingest("hidden", PLAYS, private=True)
    found = rows(client, q="love", column=["year", "@who"])
    hits = client.get("/api/search", {"q": "love", "limit": 100}).json()["hits"]
    assert sorted(row["url"] for row in found) == sorted(
        f"http://testserver{h['url']}" for h in hits
    )
    [row] = [row for row in found if "sailor" in row["text"]]
    assert (row["year"], row["'@who"]) == ("1901", "#ida")
    assert Page(client, row["url"]).texts("#hit") == ["loved"]


def test_a_counted_value_narrows_it(client, ingest):
    ingest("plays", PLAYS)
    found = rows(client, q="love", where="@who", **{"is": "#tom"})
    assert sorted(row["text"] for row in found) == ["And I love the land.", "Love me, or the boat."]


@pytest.mark.parametrize("extension", ["csv", "jsonl", "xml"])
def test_it_is_a_streamed_attachment(client, ingest, extension):
    ingest("plays", PLAYS)
    response = client.get(f"/export.{extension}", {"q": "sailor"})
    assert response.streaming
    assert response["Content-Disposition"] == f'attachment; filename="hits.{extension}"'
    assert b"I loved a sailor." in response.getvalue()


def test_a_bad_column_or_format_is_named(client, ingest):
    ingest("plays", PLAYS)
    assert "is not a tag path" in Page(client, "/export.csv", 400, column="a[").texts("main")[0]
    assert "is not a tag path" in client.get("/api/export.csv?column=[").json()["error"]
    assert "csv, jsonl, xml" in Page(client, "/export.pdf", 404).texts("main")[0]


def test_the_command_writes_each_format_and_names_a_bad_column(installation):
    installation.ingest("plays", PLAYS)
    written = installation.run("export", "sailor", "--format=jsonl", "--column=year").stdout
    assert json.loads(written)["columns"] == {"year": ["1901"]}
    written = installation.run("export", "--tag=sp", "--format=xml").stdout
    assert len(etree.fromstring(written.encode()).findall("hit/content/sp")) == 5
    assert "not a tag path" in installation.run("export", "a", "--column=[", status=1).stderr


def test_a_control_character_in_a_column_counts_as_a_space(client, ingest):
    ingest("plays", PLAYS)
    [row] = rows(client, q="sailor", column="year\0")
    assert row["year"] == "1901"
