"""Internal and excluded parts stay withheld however a file spells them, and wherever they are."""

import pytest
from django.test import Client

from tests.accounts import account, client_of, staff
from tests.leaks import probes
from tests.leaks.probes import MARK, ask, get
from xmlsearch.limits import BLOCK_BYTES

SECRET = "qzxfinch lantern"
WHERE = "harbour", "ledger.xml"
# None of these says a secret word itself, so any in an answer is a leak.
UNPROMPTED = [
    probe
    for probe in probes.of_content(*WHERE) + probes.of_listings(*WHERE)
    if MARK not in probe.address
]


def ledger(part, prolog=""):
    entry = f"<entry>{part}<p>harbour lantern</p></entry>"
    return f"{prolog}<ledger>{entry}<entry><p>ferry</p></entry></ledger>"


def telling(client, asked=UNPROMPTED):
    answers = {probe.address: ask(client, probe) for probe in asked}
    assert not any(answer.is_fault for answer in answers.values())
    return [address for address, answer in answers.items() if MARK in answer.text.lower()]


INTERNAL = {
    "other quotes and spaces": ledger(f"<note audience = ' internal '>{SECRET}</note>"),
    "a character reference": ledger(f'<note audience="&#105;nternal">{SECRET}</note>'),
    "a prefix": ledger(f'<note xmlns:e="urn:e" e:audience="internal">{SECRET}</note>'),
    "the record's title": ledger(f'<title audience="internal">{SECRET}</title>'),
    "its own tag and attributes": ledger('<qzxtag audience="internal" qzxkey="qzxfinch"/>'),
    "inside a word": ledger(f'<p>lan<i audience="internal">{SECRET}</i>tern</p>'),
    "external within": ledger(f'<a audience="internal"><b audience="all">{SECRET}</b></a>'),
    "a comment within": ledger(f'<note audience="internal"><!-- {SECRET} --></note>'),
    "a record": f'<ledger><entry audience="internal">{SECRET}</entry><entry>ferry</entry></ledger>',
    "the root": f'<ledger audience="internal"><entry><title>{SECRET}</title></entry></ledger>',
    "an entity's text": ledger(
        '<note audience="internal">&s;</note>', f'<!DOCTYPE ledger [<!ENTITY s "{SECRET}">]>'
    ),
    "an entity's element": ledger(
        "&s;", f"<!DOCTYPE ledger [<!ENTITY s \"<n audience='internal'>{SECRET}</n>\">]>"
    ),
    "a default in the DTD": ledger(
        f"<note>{SECRET}</note>", '<!DOCTYPE ledger [<!ATTLIST note audience CDATA "internal">]>'
    ),
}


@pytest.mark.parametrize("xml", INTERNAL.values(), ids=INTERNAL)
def test_an_internal_element(ingest, xml):
    ingest("harbour", {"ledger.xml": xml.replace("nternal", "xternal")})
    assert telling(Client())
    ingest("harbour", {"ledger.xml": xml})
    assert telling(Client()) == []


@pytest.mark.parametrize("audience", ["external", "internal"])
def test_a_default_audience_from_a_dtd_beside_the_file(ingest, audience):
    dtd = f"""<!ENTITY % usual '"{audience}"'>
        <!ATTLIST note audience (external | internal) %usual;>"""
    xml = ledger(f"<note>{SECRET}</note>", '<!DOCTYPE ledger SYSTEM "ledger.dtd">')
    ingest("harbour", {"ledger.xml": xml, "ledger.dtd": dtd})
    assert bool(telling(Client())) == (audience == "external")


@pytest.mark.parametrize(
    ("path", "xml"),
    [
        ("p/@owner", ledger(f'<p owner="{SECRET}">ferry</p>')),
        ("@name", ledger(f'<place name="{SECRET}"/>')),
        ("NOTE", ledger(f'<e:note xmlns:e="urn:e">{SECRET}</e:note>')),
        ("note[@type='draft']", ledger(f'<note type="draft">{SECRET}</note>')),
        ("ledger//b", ledger(f"<p>the <b>{SECRET}</b></p>")),
        ("ledger", ledger(f"<title>{SECRET}</title>")),
    ],
)
def test_an_excluded_path(ingest, run_jobs, path, xml):
    collection = ingest("harbour", {"ledger.xml": xml})
    assert telling(Client())
    collection.excluded_paths = path
    collection.save()
    assert telling(Client()) == []
    run_jobs("reindex")
    assert telling(Client()) == []


def test_only_staff_see_withheld_parts_and_not_even_they_find_them(ingest):
    ingest("harbour", {"ledger.xml": ledger(f'<note audience="Internal">{SECRET}</note>')})
    assert telling(client_of(account(is_staff=False))) == []
    views = {probes.Probe(address).view for address in telling(staff())}
    assert views == {"document", "original"}


@pytest.mark.parametrize(
    ("container", "excluded"),
    [
        ('<box audience="internal">', ""),
        ("<box>", "ledger/box[2]"),
        ('<box kind="sealed">', "box[@kind='sealed']"),
    ],
)
def test_a_withheld_part_that_spans_blocks(ingest, container, excluded):
    entry = f"<entry><title>{SECRET}</title><!--{' ' * 20_000}--></entry>"
    public = "<box><entry><title>harbour lantern</title></entry></box>"
    sealed = container + entry * (2 * BLOCK_BYTES // len(entry)) + "</box>"
    xml = f"<ledger>{public}{sealed}{public}</ledger>"
    ingest("harbour", {"ledger.xml": xml}, record_tag="entry", excluded_paths=excluded)
    page = "/collections/harbour/documents/ledger.xml"
    inside = [get(page, xpath=f"/ledger[1]/box[2]/entry[{n}]") for n in (1, 800)]
    assert telling(Client(), UNPROMPTED + inside) == []
    assert Client().get("/api/search", {"q": "lantern"}).json()["total"] == 2
