import pytest
from django.contrib.auth.models import Permission
from lxml import html

from tests.sloc.texts import SUBJECTS, notes
from xmlsearch.models import Collection, Job
from xmlsearch.neighborhoods.models import Node
from xmlsearch.storage.publishing import delete_documents

NODES = "/admin/neighborhoods/node/"


@pytest.fixture
def site(ingest, run_jobs):
    ingest("farm", {"a.xml": notes(["river", "baking"]), "b.xml": notes(["sailing"])})
    ingest("town", {"a.xml": notes(["baking", "river"], seed=2)})
    ingest("vault", {"a.xml": notes(["money", "baking", "river"], seed=3)}, private=True)
    run_jobs()


def regions(client, **parameters):
    return client.get("/api/topics", parameters).json()["regions"]


def everything_public(client):
    names = ["", *Collection.objects.filter(private=False).values_list("name", flat=True)]
    pages = [client.get(at, {"collection": n}) for n in names for at in ("/topics", "/api/topics")]
    assert {page.status_code for page in pages} == {200}
    return " ".join(page.text for page in pages)


def test_each_concept_is_drawn_and_links_to_its_search(site, client):
    page = html.fromstring(client.get("/topics", {"collection": "farm"}).content)
    drawings = page.cssselect("svg.region")
    sizes = [len(drawing.cssselect("a")) for drawing in drawings]
    assert sizes == sorted(sizes, reverse=True) != []
    assert all(drawing.cssselect(".arcs path") for drawing in drawings)
    links = {a.findtext("text"): a.get("href") for a in page.cssselect("svg.region a")}
    assert links["rye flour"] == "/?q=%22rye%20flour%22&collection=farm"
    for link in links.values():
        assert client.get("/api/search" + link[1:]).json()["total"] > 0
    assert not page.xpath("//*[@style] | //style")


def test_a_topic_is_tracked_across_levels_and_collections(site, client):
    [topic] = regions(client, collection="farm", concept="Yeasts")
    assert "yeast" in {concept["text"] for concept in topic["concepts"]}
    assert {link["collection"] for link in topic["counterparts"]} == {"", "town"}
    for link in topic["counterparts"]:
        [other] = regions(client, collection=link["collection"], concept=link["concept"])
        assert other["heading"] == link["heading"]
        assert {concept["text"] for concept in other["concepts"]} & set(SUBJECTS["baking"])


def test_a_topic_is_tracked_down_to_the_leaves(leaf_per_file, site, client):
    [topic] = regions(client, collection="farm", concept="yeast")
    [part] = [link["part"] for link in topic["counterparts"] if link["part"]]
    assert regions(client, collection="farm", part=part, concept="yeast")
    assert not regions(client, collection="farm", part=3 - part, concept="yeast")


def test_a_private_collection_feeds_nothing_public(site, client, admin_client):
    shown = everything_public(client)
    assert "sourdough" in shown
    assert not any(word in shown for word in ("mortgage", "vault", "Lindqvist"))
    assert client.get("/topics", {"collection": "vault"}).status_code == 404
    assert regions(admin_client, collection="vault", concept="mortgage")
    assert not regions(admin_client, concept="mortgage")


@pytest.mark.parametrize(
    "change", ["private", "private behind its back", "delete", "file", "exclude"]
)
def test_withdrawn_text_is_gone_before_any_rebuild(site, client, run_jobs, change):
    assert regions(client, concept="rudder")
    farm = Collection.objects.get(name="farm")
    if change == "delete":
        farm.delete()
    elif change == "file":
        delete_documents(farm, ["b.xml"])
    elif change == "private behind its back":
        Collection.objects.filter(name="farm").update(private=True)
    else:
        farm.private, farm.excluded_paths = change == "private", "p" * (change == "exclude")
        farm.save()
    for _ in ("before", "after"):
        assert "rudder" not in everything_public(client)
        assert not regions(client, concept="rudder")
        run_jobs()
    assert "sourdough" in everything_public(client)


def test_a_collection_made_public_joins_the_site(site, client, run_jobs):
    vault = Collection.objects.get(name="vault")
    vault.private = False
    vault.save()
    run_jobs()
    assert regions(client, concept="mortgage")


def test_the_page_says_why_it_has_no_topics(ingest, run_jobs, client):
    assert "no collections yet" in client.get("/topics").text
    ingest("c", {"a.xml": "<a>oak</a>"})
    assert "still being worked out" in client.get("/topics").text
    run_jobs()
    assert "too little running text" in client.get("/topics").text
    page = client.get("/topics", {"concept": "<b>\0elm"}).text
    assert "is in no topic here" in page
    assert "<b>" not in page
    for bad in ({"page": "9"}, {"part": "x"}):
        assert client.get("/topics", bad).status_code == 400


def test_the_admin_shows_states_measures_and_plots(site, admin_client, ingest):
    ingest("town", {"b.xml": notes(["sailing"])})
    rows = html.fromstring(admin_client.get(NODES).content).cssselect("#result_list tbody tr")
    states = {row.findtext("th/a"): row.cssselect(".field-state")[0].text for row in rows}
    assert (states["Whole site"], states["town"]) == ("Serving", "Serving; a rebuild is waiting")
    node = Node.objects.get(collection__name="farm", serving=True)
    page = html.fromstring(admin_client.get(f"{NODES}{node.pk}/change/").content)
    assert len(page.cssselect(".plots .line")) == 2
    assert len(page.cssselect(".plots .area")) == len(page.cssselect("tr.selected")) == 1


def test_staff_rebuild_only_what_they_may_see(site, client, django_user_model):
    staff = django_user_model.objects.create_user("editor", is_staff=True)
    client.force_login(staff)
    assert client.get(NODES).status_code == 403
    staff.user_permissions.add(Permission.objects.get(codename="change_collection"))
    assert "vault" not in client.get(NODES).text
    chosen = Node.objects.filter(collection__name__in=["farm", "vault"]).values_list(
        "pk", flat=True
    )
    client.post(NODES, {"action": "rebuild", "_selected_action": list(chosen)})
    waiting = Job.objects.filter(state=Job.State.WAITING)
    assert list(waiting.values_list("collection__name", "arguments")) == [
        ("farm", {"afresh": True})
    ]
