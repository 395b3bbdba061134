"""Markup in documents, names, settings and addresses is shown as text on every page."""

from urllib.parse import parse_qs, urlsplit
from xml.sax.saxutils import escape, quoteattr

import pytest
from django.contrib.auth.models import Group
from lxml import html

from tests.accounts import account, upload, with_session_and_token
from tests.leaks import probes
from tests.leaks.probes import ask, get
from tests.leaks.worlds import secret_ledger
from xmlsearch.models import Collection
from xmlsearch.neighborhoods.models import Node

# It ends a quoted or bare attribute and a title, then opens an element. A name can hold it all.
MARKUP = "\"' onstray=1 ></title></textarea><stray onstray=1>"
FILE = f"{MARKUP}.xml"
SCRIPT = "<script>alert(1)</script>"
LINKS = """<a href="javascript:alert(1)" onclick="alert(1)" style="color:red">lantern</a>
<ref target=" JavaScript:alert(1)">lantern</ref><img src="x" onerror="alert(1)"/>"""
PAGES = {
    "page.xhtml": f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{SCRIPT}{LINKS}</body></html>',
    "image.svg": f'<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)">{SCRIPT}{LINKS}</svg>',
    "styled.xml": f'<?xml-stylesheet href="x.xsl"?><stray onstray="1">{SCRIPT}{LINKS}</stray>',
}
PARAMETERS = """q tag collection group path by sort spelling prefix name xpath concept column view
order page next replace"""


@pytest.fixture
def site(ingest, run_jobs):
    """A superuser's client, with a session and a token, and the probes for this site."""
    marked = f"""<entry xml:lang={quoteattr(MARKUP)} type={quoteattr(MARKUP)}>
        <title>{escape(MARKUP)}</title><!-- {MARKUP} --><?note {MARKUP}?>
        <aside><qzxtag qzxkey={quoteattr(MARKUP)}>
          qzxfinch <![CDATA[{MARKUP}]]> lantern</qzxtag></aside>
        <note audience="internal">{escape(MARKUP)}</note>{LINKS}</entry>"""
    xml = secret_ledger().replace("<ledger>", f"<ledger>{marked}")
    user = account(is_superuser=True, first_name=MARKUP)
    client = with_session_and_token(user)
    user.tokens.update(name=MARKUP)
    files = {FILE: xml, f"{MARKUP}.bad.xml": f"<a>{MARKUP}", f"{MARKUP}.jpg": b"\xff\xd8", **PAGES}
    upload(client, files, name="harbour", title=MARKUP)
    run_jobs()
    collection = Collection.objects.get()
    assert collection.documents.count() == 1 + len(PAGES)
    collection.documents.filter(name="styled.xml").update(problem=MARKUP)
    failed = collection.jobs.create(kind="reindex", state="failed", error=MARKUP)
    ids = {
        "collection": collection.pk,
        "document": collection.documents.get(name=FILE).pk,
        "job": collection.jobs.get(kind="ingest").pk,
        "node": Node.objects.first().pk,
        "user": user.pk,
        "group": Group.objects.create(name=MARKUP).pk,
        "token": user.tokens.get().pk,
    }
    where = "harbour", FILE
    asked = probes.of_content(*where) + probes.of_listings(*where)
    asked += [*probes.of_management(*where, ids), get(f"/admin/xmlsearch/job/{failed.pk}/change/")]
    return client, asked


def shown_text(answer, address):
    """Checks that an answer can run nothing, and gives its text if it is a page."""
    assert answer.status < 500, address
    policy, kind = answer.headers["Content-Security-Policy"], answer.headers.get("Content-Type", "")
    assert "default-src 'none'" in policy, address
    assert "unsafe" not in policy, address
    assert answer.headers["X-Content-Type-Options"] == "nosniff", address
    if answer.headers.get("Content-Disposition", "").startswith("attachment") or not answer.text:
        return ""
    if not kind.startswith("text/html"):
        assert kind.startswith(("application/json", "text/plain", "text/javascript")), address
        return ""
    page = html.fromstring(answer.text)
    active = "//stray | //style | //iframe | //object | //script[not(@src)][not(@type)]"
    assert not page.xpath(f"{active} | //@style | //@*[starts-with(name(), 'on')]"), address
    for link in page.xpath("//@href | //@src | //@action"):
        assert urlsplit(link.strip()).scheme in ("", "http", "https"), address
    assert all(src.startswith(("/static/", "/admin/")) for src in page.xpath("//@src")), address
    return page.text_content()


def test_markup_that_is_stored(site):
    client, asked = site
    showing = {p.view for p in asked if MARKUP in shown_text(ask(client, p), p.address)}
    assert showing >= {"search", "structure", "document", "documents", "admin:xmlsearch_job_change"}


def test_markup_in_any_parameter_of_any_page(site):
    client, asked = site
    pages = {}
    for probe in asked:
        answer = ask(client, probe)
        if answer.status == 200 and answer.headers["Content-Type"].startswith("text/html"):
            address = urlsplit(probe.address)
            query = parse_qs(address.query)
            pages.setdefault((probe.view, *query.get("view", ())), (address.path, query))
    echoed = set()
    for (view, *_), (path, query) in pages.items():
        is_stock = view.startswith("admin:") and view != "admin:upload"
        changes = [{name: MARKUP} for name in (["q"] if is_stock else PARAMETERS.split())]
        if not is_stock:
            changes += [{"q": f"lantern OR ({MARKUP})"}, {"where": "@type", "is": MARKUP}]
        for change in changes:
            probe = probes.Probe(path + get("", **query | change).address)
            answer = ask(client, probe)
            shown_text(answer, probe.address)
            if "&lt;stray" in answer.text:
                echoed.add(view)
    assert {"search", "structure", "topics", "document"} <= echoed


def test_markup_in_an_address(site):
    client, _ = site
    for path in (f"/collections/harbour/documents/x{MARKUP}", "/collections/<stray>/documents"):
        assert "<stray" in shown_text(ask(client, get(path)), path)


@pytest.mark.parametrize("name", PAGES)
def test_xhtml_and_svg_are_never_served_as_pages(site, name):
    client, _ = site
    for view in ("text", "source"):
        probe = get(f"/collections/harbour/documents/{name}", view=view)
        assert "alert(1)" in shown_text(ask(client, probe), probe.address)
    original = ask(client, get(f"/collections/harbour/originals/{name}"))
    assert original.text == PAGES[name]
    assert original.headers["Content-Type"] == "application/octet-stream"
    for download in (original, ask(client, get("/export.xml", tag="script"))):
        assert download.headers["Content-Disposition"].startswith("attachment")
        assert "sandbox" in download.headers["Content-Security-Policy"]
