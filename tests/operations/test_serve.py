import re
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

from tests.installation import ROOT
from tests.stored import records
from xmlsearch import limits

FIG = {"a.xml": "<a>fig</a>"}


def test_the_demo_is_loaded_at_the_first_start_only(installation):
    site = installation.serve("--no-worker")
    assert site.search("the")["total"] > 0
    assert site.request(re.search(r"/setup/\S+", site.log)[0]).status == 200
    installation.run("delete", "demo", "--all")
    assert installation.serve("--no-worker").search("the")["total"] == 0


def test_paths_are_ingested_first_and_the_site_is_closed_by_default(installation):
    folder = installation.write({"My Letters/a.xml": "<a>fig</a>", "My Letters/bad.xml": "<"})
    site = installation.serve(folder / "My Letters", "--no-worker")
    assert site.search("fig", collection="my-letters")["total"] == 1
    assert "bad.xml: line 1" in site.log
    assert site.request("/", headers={"Host": "rebound.example"}).status == 400
    assert b"DEBUG" not in site.request("/nowhere").read()
    assert site.request("/static/admin/css/base.css").status == 200
    too_long = urlencode({"q": "語" * (limits.QUERY_CHARACTERS + 1)})
    assert b"limit of 4,000" in site.request(f"/api/search?{too_long}").read()


def test_a_port_in_use_is_named(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = installation.run("serve", "--port", taken.getsockname()[1], status=1)
    assert "--port" in done.stderr


def test_every_search_sees_one_snapshot_while_writers_work(installation):
    """Each version of the collection has 600 hits, all of one word, over several blocks."""
    versions = [
        installation.write({f"{word}{n}.xml": records(200, word) for n in range(3)})
        for word in ("fig", "yew")
    ]
    rigged = {"module": "tests.jobs.small_blocks"}
    installation.env["XMLSEARCH_GRACE_SECONDS"] = "0"
    installation.run("ingest", "c", versions[0], **rigged)
    site = installation.serve(**rigged)

    def write():
        for turn in range(1, 5):
            installation.run("ingest", "c", versions[turn % 2], "--prune", **rigged)

    seen = set()
    with ThreadPoolExecutor() as threads:
        writing = threads.submit(write)
        while not writing.done():
            answer = site.search("fig OR yew", limit=20)
            assert answer["total"] == 600
            seen.add(frozenset(hit["document"][:3] for hit in answer["hits"]))
        writing.result()
    assert seen == {frozenset(["fig"]), frozenset(["yew"])}


def test_behind_a_proxy_under_a_prefix(installation):
    installation.ingest("c", FIG)
    installation.env["XMLSEARCH_URL"] = "https://archive.example/find/"
    assert "no issues" in installation.run("check", "--deploy", "--fail-level", "WARNING").stdout
    site = installation.serve("--no-worker")
    assert "https://archive.example/find/setup/" in site.log
    proxied = {"Host": "archive.example", "X-Forwarded-Proto": "https"}
    for path in ("/find/?q=fig", "/?q=fig", "/find/admin/login/"):
        response = site.request(path, headers=proxied)
        links = re.findall(r'(?:href|src|action)="(/[^"]*)"', response.read().decode())
        assert links
        assert all(link.startswith("/find/") for link in links), links
        for link in filter(re.compile("/find/static/").match, links):
            assert site.request(link, headers=proxied).status == 200
    assert re.search("Path=/find/;.*Secure", response.headers["Set-Cookie"])


def test_a_wrong_address_is_named_at_the_start(installation):
    installation.env["XMLSEARCH_URL"] = "archive.example"
    assert "XMLSEARCH_URL" in installation.run("serve", "--port", "0", status=1).stderr


def test_every_setting_and_limit_is_documented():
    source = (ROOT / "xmlsearch/settings.py").read_text()
    names = set(re.findall(r'"(XMLSEARCH_\w+|[A-Z]+_URL)"', source))
    names |= {name for name in vars(limits) if name.isupper()} - {"MB"}
    manual = (ROOT / "docs/settings.md").read_text()
    assert {name for name in names if f"`{name}`" not in manual} == set()
