import random
from urllib.parse import urlencode

import pytest

from tests.web.pages import PLAYS, Page
from xmlsearch import limits

NAMES = {
    "a.xml": "<library><book><title>Salt</title><author><name>Ada Swift</name></author></book>"
    "<book><title>Tin</title><author><name>Tom Swift</name></author></book></library>",
    "b.xml": "<register><ship><name>Swift</name><tons>40</tons></ship></register>",
}


@pytest.fixture
def plays(ingest):
    ingest("plays", PLAYS)


def test_groups_have_shares_and_marked_hits(client, ingest):
    ingest("c", NAMES)
    page = Page(client, q="swift", tag="name")
    assert page.heading == "3 hits for swift in name"
    assert page.texts(".shares .count") == ["2 · 67%", "1 · 33%"]
    assert page.texts(".group:first-of-type .hit-title") == ["Salt", "Tin"]
    assert page.texts(".snippet mark") == ["Swift"] * 3
    assert page.texts(".source code")[0] == "library › book › author › name"


def test_narrowing_keeps_the_other_groups_in_sight(client, ingest):
    ingest("c", NAMES)
    page = Page(client, q="swift", tag="name").follow("author", ".shares")
    assert page.texts(".snippet") == ["Ada Swift", "Tom Swift"]
    assert len(page.select(".shares a")) == 2
    assert "author" in page.texts(".shares [aria-current]")[0]
    assert page.follow("ship", ".shares").texts(".snippet") == ["Swift"]
    assert page.follow("Remove", ".filters").heading.startswith("3 hits")


def test_narrowing_to_a_path(client, ingest):
    ingest("c", NAMES)
    page = Page(client, q="swift").follow("/register/ship/name", ".paths")
    assert page.texts(".snippet") == ["Swift"]


@pytest.mark.parametrize("view", ["list", "records", "concordance"])
def test_pages_hold_every_hit_once(client, ingest, view):
    ingest("c", {f"{number}.xml": f"<a><b>gull {number}</b></a>" for number in range(63)})
    page, seen = Page(client, q="gull", view=view), []
    while True:
        seen += [link["href"] for link in page.select(".hit-title a, .concordance a")]
        if not page.select("[rel=next]"):
            break
        page = page.follow("Next")
    assert len(seen) == len(set(seen)) == 63
    last = Page(client, q="gull", view=view, page=99)
    assert last.texts(".pager") == page.texts(".pager")


def test_every_group_can_be_reached(client, ingest):
    ingest("c", {f"{n}.xml": f"<{n}><{n}{n}>gull</{n}{n}></{n}>" for n in "abcdefghijklm"})
    page = Page(client, q="gull")
    assert len(page.select(".group") + page.follow("Next").select(".group")) == 13


def test_a_row_for_each_record(client, plays):
    page = Page(client, q="love").follow("Records", ".tabs")
    assert page.texts(".totals p") == ["from 3 records"]
    assert page.texts(".hit-title")[0] == "The Tide 5 hits"
    assert len(page.select(".hit")) == 3


def test_sorting_by_a_path(client, plays):
    page = Page(client, q="love", view="records").submit(".sorter form", sort="year")
    assert page.texts("bdi.badge") == ["998", "1901", "1905"]
    assert page.submit(".sorter form", order="desc").texts("bdi.badge") == ["1905", "1901", "998"]


def test_the_concordance_counts_spellings_and_switches_to_the_exact_one(client, plays):
    page = Page(client, q="love").follow("Concordance")
    assert page.texts(".spellings .chip") == ["love 4", "Love 2", "loved 1"]
    only = page.follow("loved", ".spellings")
    assert only.texts(".line mark") == ["loved"]
    assert only.texts(".after")[0].startswith("a sailor.")
    exact = page.follow("Exact spelling")
    assert exact.texts(".line mark") == ["love"] * 4
    assert exact.follow("Exact spelling").texts(".line") == page.texts(".line")


def test_a_counted_value_leads_to_its_hits(client, plays):
    page = Page(client, q="love").follow("Count", ".tabs").submit("form.tools", by="@who")
    assert page.texts(".counts .value") == ["#ida", "#tom", "#eve", "no value"]
    assert page.texts("tbody th + td") == ["3", "2", "1", "1"]
    assert page.follow("no value").texts(".snippet") == ["A song of love was cut here."]
    toms = page.follow("#tom")
    assert toms.heading == "2 hits for love"
    both = toms.follow("Count", ".tabs").follow("file", ".controls").follow("quay.xml")
    assert both.texts(".snippet") == ["Love me, or the boat."]
    assert both.follow("@who is #tom", ".filters").texts(".filters a") == [
        "Remove: file is plays/quay.xml"
    ]
    exported = both.client.get("/export.csv?" + both.response.request["QUERY_STRING"])
    assert len(b"".join(exported.streaming_content).splitlines()) == 2


def test_a_counted_value_says_which_records_it_is_from(client, plays):
    page = Page(client, q="love", view="count", by="@who")
    assert page.texts(".origin") == ["The Tide", "in 2 records", "The Reef", "The Tide"]
    assert sorted(page.follow("in 2 records").texts(".hit-title a")) == ["The Quay", "The Tide"]
    files = page.follow("#tom").follow("Count", ".tabs").follow("file", ".controls")
    assert files.texts("tbody th") == ["quay.xml The Quay", "tide.xml The Tide"]


def test_records_are_counted_once_for_each_value_on_every_page(client, ingest):
    chance = random.Random(4)
    books = [set(chance.sample(range(70), chance.randrange(4))) for _ in range(60)]
    files = {
        f"{number}.xml": f"<book><title>B{number}</title><p>gull</p><p>gull</p>"
        + "".join(f"<key>k{key}</key>" for key in keys)
        + "</book>"
        for number, keys in enumerate(books)
    }
    ingest("c", files)
    holders = {}
    for number, keys in enumerate(books):
        for value in [f"k{key}" for key in keys] or ["no value"]:
            holders.setdefault(value, []).append(f"B{number}")
    first = Page(client, q="gull", view="count", by="key")
    shown = {}
    for page in first, first.follow("Next"):
        shown |= zip(page.texts(".counts .value"), page.texts(".origin"), strict=True)
    assert shown == {
        value: f"in {len(titles)} records" if titles[1:] else titles[0]
        for value, titles in holders.items()
    }


@pytest.mark.parametrize("view", ["groups", "list", "records", "count"])
def test_exact_spelling_can_be_switched_in_every_view(client, plays, view):
    page = Page(client, q="love", view=view)
    exact = page.follow("Exact spelling")
    assert exact.heading == "4 hits for =love"
    assert exact.texts(".tabs [aria-current]") == page.texts(".tabs [aria-current]")
    assert not Page(client, tag="l", view=view).select(".switch")


def test_fields_named_by_an_attribute_are_offered_to_count_by(client, ingest):
    records = "".join(
        f'<record><field tag="245">Gull book {number}</field><field tag="260">Ternsey</field>'
        f'<field tag="650">{"Gull" if number % 3 else "Tides"}</field></record>'
        for number in range(30)
    )
    ingest("c", {"a.xml": f"<list>{records}</list>"})
    offered = Page(client, q="gull", view="count").follow("field[@tag='650']", ".controls")
    assert offered.texts(".counts .value") == ["Gull", "Tides"]
    assert "field[@tag='260']" not in offered.texts(".controls .chip")
    refused = Page(client, status=400, q="gull", view="count", by="650")
    assert refused.follow("650", ".error + p").texts(".counts") == offered.texts(".counts")


def test_things_to_count_by_are_offered(client, plays):
    assert Page(client, q="love", view="count").texts(".controls .chip") == ["file", "@who", "year"]


def test_years_get_a_chart(client, plays):
    page = Page(client, q="love", view="count", by="year", rows="value")
    assert page.texts(".counts .value") == ["998", "1901", "1905"]
    assert page.texts(".chart title") == ["980–999: 1", "1900–1919: 6"]


def test_a_path_that_cannot_be_counted_leaves_the_page_standing(client, plays):
    page = Page(client, status=400, q="love", view="count", by="who")
    assert "@" in page.texts(".error")[0]
    assert page.submit("form.tools", by="@who").select(".counts")
    assert page.follow("@who", ".error + p").select(".counts")
    assert page.texts(".controls .chip") == ["file", "@who", "year"]


def test_no_hits_gives_advice_that_has_some(client, plays):
    page = Page(client, q="sailer", tag="l")
    assert page.heading == "No hits for sailer in l"
    assert page.follow("sailor", ".examples").heading == "1 hit for sailor in l"


def test_notices_and_the_far_apart_flag(client, ingest):
    ingest("c", {"a.xml": f"<a><p>gull</p><p>{'wave ' * 300}</p><p>tern</p></a>"})
    page = Page(client, q="(gull tern")
    assert "bracket" in page.texts(".notice")[0]
    assert page.texts(".far") == ["words far apart"]


def test_a_query_past_a_limit_is_refused_with_the_form_kept(client, plays):
    page = Page(client, status=400, q="a" * (limits.QUERY_CHARACTERS + 1))
    assert "limit" in page.texts(".error")[0]
    assert page.select("#q")[0]["value"].startswith("aaa")


@pytest.mark.parametrize("view", ["groups", "list", "records", "concordance", "count"])
def test_markup_stays_text(client, ingest, view):
    markup = "\"'><img src=x onerror=alert(1)>"
    spelt = markup.replace("<", "&lt;").replace('"', "&quot;")
    xml = f'<a><title>{spelt}</title><b k="{spelt}"><head>{spelt}</head><c>{spelt}</c></b></a>'
    ingest("c", {f"{markup}.xml": xml}, title=markup)
    ingest("d", {"a.xml": xml})
    filters = {"where": "@k", "is": markup, "sort": "@k", "by": "@k"}
    for page in (
        Page(client),
        Page(client, q=markup, view=view),
        Page(client, q="img", view=view, **filters),
        Page(client, q="img", tag=markup, view=view),
        Page(client, status=404, collection=markup),
        Page(client, "/structure", collection="c"),
        Page(client, "/structure", collection="c", name=markup),
    ):
        assert markup in page.texts("body")[0]
        assert not page.select("img, [onerror], [style], style, script:not([src])")


def test_no_parameters_give_a_server_error(client, plays):
    chance = random.Random(6)
    texts = ["", " ", "love", "l", "@who", "$file", "*", "//", "-love", "\0", "[", "²", "1", "-1"]
    texts += ["sp[@who='", "/play/sp/l", "lov*", '"love the"~2', "year:[1 TO *]", "desc", "9" * 30]
    names = ["tag", "group", "path", "by", "sort", "spelling", "prefix", "name", "page", "limit"]
    addresses = [f"/?view={view}" for view in ("groups", "list", "records", "concordance", "count")]
    addresses += [f"/api/{end}?" for end in ("search", "hits", "records", "concordance", "counts")]
    addresses += ["/api/tags?", "/api/words?", "/api/structure?", "/structure?"]
    statuses = set()
    for _ in range(900):
        asked = {name: chance.choice(texts) for name in ["q", *chance.sample(names, 2)]}
        if chance.random() < 0.2:
            asked |= {"where": chance.choice(texts), "is": chance.choice(texts)}
        statuses.add(client.get(f"{chance.choice(addresses)}&{urlencode(asked)}").status_code)
    assert statuses == {200, 400}
