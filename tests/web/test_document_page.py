"""A record's page, the original, and the lists of files."""

import io
from urllib.parse import urljoin

import pytest
from django.core.management import call_command
from django.urls import set_script_prefix
from jsonschema import Draft202012Validator

from tests.accounts import account, client_of
from tests.web.pages import PLAYS, Page
from xmlsearch import limits
from xmlsearch.reading import paging

TIDE = "/collections/plays/documents/tide.xml"
SECRET = '<r><p>open</p><note audience="internal"><b>secret</b></note></r>'
BOOKS = "<books>{}</books>".format(
    "".join(f"<book><title>Book {n}</title><by>Ann</by></book>" for n in range(1, 41))
)


def follow(page, selector):
    return Page(
        page.client, urljoin(page.response.wsgi_request.path, page.select(selector)[0]["href"])
    )


def hit_url(client, q, **more):
    return client.get("/api/search", {"q": q, "limit": 1, **more}).json()["hits"][0]["url"]


def test_a_hit_opens_its_record_and_links_step_through_the_matches(client, ingest):
    ingest("plays", PLAYS)
    page = Page(client, hit_url(client, "love land"))
    assert page.heading == "The Tide"
    assert page.texts("#xpath") == ["/play[1]/sp[3]/l[1]"]
    assert page.texts("[data-focus] #hit") == ["love"]
    assert page.texts("mark") == ["love", "Love", "loved", "love", "land", "love"]
    statuses = []
    for label in "Next", "Next", "Next", "Previous":
        page = follow(page, f"[aria-label='{label} match']")
        statuses += page.texts("[role=status]")
    assert statuses == [f"Match {n} of 6" for n in (5, 6, 1, 6)]
    source = follow(page, ".tabs a:last-child")
    assert source.texts("[data-focus]") == ["<l>A song of love was cut here.</l>"]


@pytest.mark.parametrize("name", ["q", "tag"])
def test_the_page_has_the_limits_of_a_search(client, ingest, name):
    ingest("plays", PLAYS)
    address = hit_url(client, "sailor").partition("?")[0]
    page = Page(client, address, 400, **{name: "a" * (limits.QUERY_CHARACTERS + 1)})
    assert "over the limit of 4,000 characters" in page.texts("main")[0]


def test_a_long_record_has_pages_that_say_so(client, ingest, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_WEIGHT", 1000)
    parts = "".join(f"<div><head>Part {n}</head><p>{'word ' * 150}</p></div>" for n in range(5))
    ingest("c", {"a.xml": f"<book>{parts}</book>"}, record_tag="book")
    page = Page(client, "/collections/c/documents/a.xml")
    assert (page.texts("#record h2"), page.texts(".turn label")[0]) == (["Part 0"], "Page of 5")
    assert follow(page, "[rel=next]").texts("#record h2") == ["Part 1"]
    last = follow(page, ".outline li:last-child a")
    assert (last.texts("#hit h2"), last.select("[rel=next]")) == (["Part 4"], [])


def test_a_link_survives_a_reindex_that_cuts_the_file_elsewhere(client, ingest, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 600)
    ingest("c", {"a.xml": BOOKS})
    address = hit_url(client, "33")
    page = Page(client, address)
    assert (page.heading, follow(page, ".neighbours a").heading) == ("Book 33", "Book 32")
    whole = follow(page, ".crumbs li:last-child a")
    assert whole.select("[rel=next]")
    assert follow(whole, ".entry a").heading == "Book 1"
    monkeypatch.setattr(limits, "BLOCK_BYTES", 900)
    call_command("reindex", stdout=io.StringIO())
    assert Page(client, address).select("#record") == page.select("#record")


@pytest.mark.parametrize("name", ["a b/ü?#%.xml", '<img src="x">&.xml', "源氏;1.xml"])
def test_any_file_name_can_be_opened_and_downloaded(client, ingest, name):
    xml = "<文>salt</文>"
    ingest("c", {name: xml})
    for page in (
        Page(client, hit_url(client, "salt")),
        follow(Page(client, "/collections/c/documents"), ".files a"),
    ):
        assert not page.select("img")
        assert page.texts(".crumbs li")[-1] == name
        assert client.get(page.select(".actions a")[0]["href"]).getvalue() == xml.encode()
        assert client.get(page.select(".actions a")[1]["href"]).json()["xml"] == xml


def test_an_original_comes_back_whole_and_is_never_a_page(client, ingest):
    svg = b'<?xml version="1.0" encoding="latin1"?>\r\n<!-- \xe9 --><svg><script>x</script></svg>'
    ingest("c", {"a/b.xml": svg})
    response = client.get("/collections/c/originals/a/b.xml")
    assert response.getvalue() == svg
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"] == 'attachment; filename="b.xml"'
    assert response["X-Content-Type-Options"] == "nosniff"
    assert "sandbox" in response["Content-Security-Policy"]


@pytest.mark.parametrize("is_staff", [False, True])
def test_hidden_parts_and_their_originals_are_for_staff(ingest, is_staff):
    ingest("c", {"a.xml": SECRET, "all.xml": '<r audience="internal"><title>secret</title></r>'})
    client = client_of(account(is_staff=is_staff))
    for name in "a.xml", "all.xml":
        for view in "text", "source":
            page = Page(client, f"/collections/c/documents/{name}", view=view)
            assert (b"secret" in page.response.content) == is_staff
            assert ("Download the original" in page.texts("a")) == is_staff
        status = client.get(f"/collections/c/originals/{name}").status_code
        assert status == (200 if is_staff else 403)
        assert b"secret" not in client.get(f"/api/collections/c/documents/{name}").content
    Page(client, "/collections/c/documents/a.xml", 200 if is_staff else 404, xpath="/r/note")
    assert b"secret" not in client.get("/collections/c/documents").content


def test_a_part_withheld_late_in_a_large_file_guards_the_original(client, ingest, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 600)
    ingest("c", {"a.xml": BOOKS.replace("</books>", '<book audience="internal"/></books>')})
    assert client.get("/collections/c/originals/a.xml").status_code == 403


def test_nothing_opens_between_an_exclusion_and_its_reindex(client, ingest, run_jobs):
    collection = ingest("plays", PLAYS)
    collection.excluded_paths = "year"
    collection.save()
    assert "reindexed" in Page(client, TIDE, 503).texts("main")[0]
    assert "reindexed" in client.get("/api" + TIDE).json()["error"]
    assert "reindexed" in Page(client, "/export.csv", 400, q="love").texts("main")[0]
    assert "reindexed" in Page(client, TIDE.replace("documents", "originals"), 503).texts("main")[0]
    run_jobs("reindex")
    assert "1901" not in Page(client, TIDE).texts("#record")[0]


@pytest.mark.parametrize(
    "address",
    [
        TIDE,
        "/api" + TIDE,
        "/collections/plays/documents",
        "/api/collections/plays/documents",
        "/collections/plays/originals/tide.xml",
        "/export.csv?collection=plays&q=love",
    ],
)
def test_a_private_collection_looks_absent_to_others(client, ingest, address):
    reader, other = account(is_staff=False), client_of(account())
    absent = client.get(address)
    ingest("plays", PLAYS, private=True).users.add(reader)
    assert (absent.status_code, absent.content) == (404, client.get(address).content)
    assert other.get(address).status_code == 404
    assert client_of(reader).get(address).status_code == 200


@pytest.mark.parametrize(
    ("address", "status"),
    [
        (TIDE + "?xpath=/play/act", 404),
        (TIDE + "?xpath=%00%ff<b>", 404),
        (TIDE + "x", 404),
        ("/collections/plays/originals/%00", 404),
        ("/collections/%00/originals/a", 404),
        (TIDE + "?page=-1", 400),
        (TIDE + "?view=x", 400),
        (TIDE + "?q=" + "a" * 5000, 400),
        (TIDE + '?q=("<b>%00&tag=[[&match=7', 200),
        ("/collections/plays/documents?page=9&name=%00", 200),
    ],
)
def test_a_bad_address_gets_a_plain_answer(client, ingest, address, status):
    ingest("plays", PLAYS)
    assert not Page(client, address, status).select("main b")


def test_addresses_keep_the_sites_prefix(client, ingest, settings):
    ingest("plays", PLAYS)
    settings.FORCE_SCRIPT_NAME, settings.STATIC_URL = "/archive", "/archive/static/"
    set_script_prefix("/archive")
    try:
        pages = [Page(client, TIDE, q="love"), Page(client, "/collections/plays/documents")]
        listed = client.get("/api/collections/plays/documents?limit=1").json()
        exported = client.get("/export.csv?q=land").getvalue()
    finally:
        set_script_prefix("/")
    found = {tag[a] for page in pages for a in ("href", "src") for tag in page.select(f"[{a}]")}
    found |= {listed["next"], listed["documents"][0]["url"], listed["documents"][0]["original"]}
    assert {each for each in found if not each.startswith(("/archive/", "#", "?"))} == set()
    assert f'"http://testserver/archive{TIDE}?'.encode() in exported


def test_the_files_are_listed_by_name_with_their_titles(client, ingest):
    ingest("plays", PLAYS)
    address = "/collections/plays/documents"
    assert Page(client, address).texts(".files th a") == ["The Quay", "The Reef", "The Tide"]
    assert Page(client, address, name="REE").texts(".files th a") == ["The Reef"]


def test_the_api_pages_through_files_and_entries_as_described(client, ingest, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 600)
    ingest("c", {"a?.xml": BOOKS, **PLAYS})
    components = client.get("/api/openapi.json").json()["components"]
    for schema in components["schemas"].values():
        schema["additionalProperties"] = False

    def get(address, name):
        answer = client.get(address).json()
        schema = {"$ref": f"#/components/schemas/{name}", "components": components}
        Draft202012Validator(schema).validate(answer)
        return answer

    def every(address, name, key):
        answer = get(address, name)
        return answer[key] + (every(answer["next"], name, key) if answer["next"] else [])

    files = every("/api/collections/c/documents?limit=3", "Documents", "documents")
    assert [file["name"] for file in files] == ["a?.xml", *sorted(PLAYS)]
    books = "/api/collections/c/documents/a%3F.xml"
    entries = every(books + "?limit=7", "Record", "entries")
    assert [entry["title"] for entry in entries] == [f"Book {n}" for n in range(1, 41)]
    record = get(books + "?xpath=/books/book[40]/by", "Record")
    assert record["xml"] == "<book><title>Book 40</title><by>Ann</by></book>"
    assert (record["before"], record["after"]) == (entries[-2], None)
    assert record["element"]["xml"] == "<by>Ann</by>"
