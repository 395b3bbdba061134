import pytest

from tests.web.pages import DEMO, PLAYS, Page
from xmlsearch.models import Collection


def test_an_empty_site_says_how_to_add_files(client, data_folder):
    assert "xmlsearch ingest" in Page(client).texts("main")[0]


def test_it_shows_what_each_collection_holds(client, ingest):
    ingest("plays", PLAYS, title="Sea plays")
    ingest("list", {"a.xml": f"<list>{'<item><name>Gull</name></item>' * 7}</list>"})
    page = Page(client)
    assert page.texts(".collection h3") == ["list", "Sea plays"]
    assert page.texts(".collection h3 + p") == [
        "7 records · 1 file · 3 paths",
        "3 records · 3 files · 8 paths",
    ]
    assert page.follow("Sea plays", ".collection").heading == "Sea plays"


@pytest.mark.parametrize(
    "files",
    [
        PLAYS,
        DEMO,
        {"a.xml": "<empty/>"},
        {"a.xml": '<map><node id="1" kind="bakery"/><node id="2" kind="bakery"/></map>'},
        {"a.xml": "<本><行>灯台の光</行><行>灯台の猫</行></本>"},
        {"a.xml": "<n><v>1</v><v>2</v><v>?</v></n>"},
    ],
)
def test_its_examples_work_whatever_the_collection(client, ingest, files):
    ingest("c", files)
    page = Page(client)
    assert page.select(".examples a")
    for example in page.select(".examples a"):
        assert Page(client, example["href"]).heading.startswith(example.select(".count")[0].text)


def test_examples_are_not_what_every_label_says(client, ingest):
    parts = "".join(
        f"<{part}><label>Figure {number}{' of herons' * (number % 4 == 0)}</label></{part}>"
        for part in ("plate", "chart")
        for number in range(20)
    )
    ingest("c", {"a.xml": f"<book>{parts}</book>"})
    assert Page(client).texts(".examples .words") == ["herons"]


def test_examples_do_not_cut_a_japanese_word(client, ingest):
    lines = "".join(f"<行>灯台守日記の{end}をコーヒーと</行>" for end in "光猫波風")
    ingest("c", {"a.xml": f"<本>{lines}</本>"})
    words = Page(client).texts(".examples .words")
    assert words
    assert set(words) <= {"灯台守日記", "コーヒー"}


def test_the_demo_shows_groups_and_suggestions(client, ingest, run_jobs):
    ingest("demo", DEMO)
    run_jobs()
    page = Page(client).follow("", ".examples")
    assert len(page.select(".group")) > 3
    offered = page.select(".suggestions .chip")[0]
    assert Page(client, offered["href"]).heading.startswith(offered.select(".count")[0].text + " ")
    assert page.follow("", ".region h3").texts("[aria-current=page]")[0] == "Topics"


def test_collections_can_be_chosen(client, ingest):
    for name in "one", "two", "three":
        ingest(name, {"a.xml": "<a>gull</a>"})
    page = Page(client).submit("form.search", q="gull", collection=["one", "two"])
    assert page.heading == "2 hits for gull"
    assert [box["value"] for box in page.select("input[checked]")] == ["one", "two"]
    assert page.submit("form.search").heading == "2 hits for gull"


def test_a_private_collection_looks_like_an_absent_one(client, admin_client, ingest):
    ingest("open", PLAYS)
    addresses = ["/", "/?q=love", "/?q=x&collection=closed", "/structure?collection=closed"]
    before = [client.get(address).content for address in addresses]
    ingest("closed", PLAYS, private=True)
    assert [client.get(address).content for address in addresses] == before
    assert Page(admin_client).texts(".collection h3") == ["closed", "open"]


def test_a_collection_that_awaits_its_reindex_says_so(client, ingest):
    ingest("plays", PLAYS)
    collection = Collection.objects.get()
    collection.excluded_paths = "note"
    collection.save()
    for address in "/", "/structure", "/?q=love":
        (notice,) = Page(client, address).texts(".notice")
        assert "index" in notice
