from tests.web.pages import PLAYS, Page
from xmlsearch.storage.publishing import delete_documents


def test_the_tree_has_counts_and_samples_in_the_order_of_the_files(client, ingest):
    ingest("plays", {"tide.xml": PLAYS["tide.xml"]})
    page = Page(client, "/structure")
    assert page.texts(".tree code") == ["play", "title", "year", "sp", "@who", "l", "note", "l"]
    assert page.texts(".tree .count") == ["1", "1", "1", "3", "3", "4", "1", "1"]
    assert page.texts(".attribute .samples bdi") == ["#ida", "#tom"]


def test_a_click_searches_that_very_path(client, ingest):
    ingest("plays", PLAYS)
    for row in Page(client, "/structure").select(".tree .path"):
        assert Page(client, row.a["href"]).heading.startswith(row.select(".count")[0].text + " hit")


def test_samples_lead_to_all_the_values_at_that_very_path(client, ingest):
    ingest("plays", PLAYS)
    page = Page(client, "/structure").follow("#ida", ".attribute")
    assert page.texts(".counts .value") == ["#ida", "#tom", "#eve"]
    assert page.texts("tbody th + td") == ["2", "2", "1"]


def test_several_collections_are_offered_first(client, ingest):
    ingest("plays", PLAYS)
    ingest("other", {"a.xml": "<a/>"})
    assert Page(client, "/structure").follow("plays").heading == "Structure of plays"


def test_every_path_of_a_large_tree_can_be_reached(client, ingest):
    wide = "".join(f"<w{number}>x</w{number}>" for number in range(200))
    ingest("c", {"a.xml": f"<a><b>{wide}</b><c>{wide}</c></a>"})
    waiting, reached = [Page(client, "/structure")], set()
    while waiting:
        page = waiting.pop()
        assert len(page.select(".tree .path")) < 200
        reached |= {link["href"] for link in page.select(".tree .path a")}
        waiting += [Page(client, link["href"]) for link in page.select(".deeper a, [rel=next]")]
    assert len(reached) == 403


def test_finding_where_a_tag_stands(client, ingest):
    ingest("plays", PLAYS)
    page = Page(client, "/structure").submit(".structure-head form", name="L")
    assert page.texts(".found code") == ["play/sp/l", "play/note/l", "play", "play/title"]


def test_deleted_and_excluded_paths_are_not_shown(client, ingest):
    files = {"a.xml": "<a><b>kept</b><c>excluded</c></a>", "b.xml": "<a><b>gone</b><d/></a>"}
    delete_documents(ingest("c", files, excluded_paths="c"), ["b.xml"])
    page = Page(client, "/structure")
    assert page.texts(".tree code") == ["a", "b"]
    assert page.texts(".samples") == ["kept"]
    Page(client, "/structure", status=400, path="a/d")


def test_a_collection_that_awaits_its_reindex_is_not_called_empty(client, ingest):
    ingest("other", {"a.xml": "<r>fig</r>"})
    collection = ingest("plays", PLAYS)
    collection.excluded_paths = "year"
    collection.save()
    other, plays = Page(client, "/structure").texts(".card p")
    assert other == "1 path in 1 file"
    assert "being indexed again" in plays
