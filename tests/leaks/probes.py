"""Requests that between them reach every address of the site."""

import re
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from django.contrib import admin
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.urls import URLResolver, get_resolver, resolve

from tests.accounts import MULTIPART, multipart

# In every secret word, tag and name, and in nothing else.
MARK = "qzx"


class Probe(NamedTuple):
    address: str
    method: str = "GET"
    body: bytes = b""

    @property
    def view(self):
        """Its URL pattern's name, or the pattern if it has none."""
        match = resolve(urlsplit(self.address).path)
        return match.view_name if match.url_name else match.route


class Answer(NamedTuple):
    status: int
    headers: dict
    text: str

    @property
    def is_fault(self):
        return self.status >= 500 and not (self.status == 503 and "being reindexed" in self.text)


def get(path, /, **query):
    return Probe(f"{quote(path)}?{urlencode(query, doseq=True)}".rstrip("?"))


def post(path, files=(), **fields):
    return Probe(quote(path), "POST", multipart(dict(files), **fields))


def ask(client, probe):
    """The answer, with whatever the request changed put back."""
    with transaction.atomic():
        response = client.generic(probe.method, probe.address, probe.body, MULTIPART)
        content = response.getvalue().decode()
        transaction.set_rollback(True)
    # The token is random, so now and then it has the mark in it.
    content = re.sub(r'(?<=csrfmiddlewaretoken" value=")\w+', "", content)
    return Answer(response.status_code, dict(response.headers), content)


def every_view(patterns=None, route="", namespace=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        whole = route + re.sub(r"^\^", "", str(entry.pattern))
        if isinstance(entry, URLResolver):
            inner = f"{entry.namespace}:" if entry.namespace else namespace
            yield from every_view(entry.url_patterns, whole, inner)
        else:
            yield namespace + entry.name if entry.name else whole


def of_content(collection, file):
    """Each of these shows something of the secret parts of that file, to whoever may see them."""
    searches = [{"q": "qzxfinch"}, {"q": "lantern"}, {"tag": "qzxtag"}]
    probes = []
    for search in searches:
        probes += [get("/", view=view, **search) for view in ("groups", "list", "records", "count")]
        probes += [
            get(f"/api/{kind}", **search) for kind in ("search", "hits", "records", "counts")
        ]
        probes += [get(f"/export.{ending}", **search) for ending in ("csv", "jsonl", "xml")]
    queries = ["qzxfinhc~2", "qzx*", "*finch", '"qzxfinch lantern"~3', "qzxtag:lantern"]
    probes += [get("/api/search", q=q, limit=50) for q in queries]
    entries = {"tag": "entry", "collection": collection}
    document = f"/collections/{collection}/documents/{file}"
    first = {"xpath": "/ledger[1]/entry[1]"}
    inside = {"xpath": "/ledger[1]/entry[1]/aside[1]/qzxtag[1]"}
    return [
        *probes,
        get("/"),
        get("/", q="qzxfinc"),
        get("/", q="qzxfinch", tag="title"),
        get("/", tag="qzxtga"),
        get("/", q="lantern", view="concordance"),
        get("/", tag="entry", view="count", by="@qzxkey"),
        get("/api/search", q="qzxfinc"),
        get("/api/search", tag="qzxtga"),
        get("/api/search", q="-qzxfinch", tag="entry"),
        get("/api/search", q='harbour in-record:"qzxfinch"'),
        get("/api/search", q="@qzxkey:[1 TO 5]"),
        get("/api/search", tag="qzxtag[@qzxkey='3']"),
        get("/api/search", tag="entry", where="@qzxkey", **{"is": "3"}),
        get("/api/hits", sort="@qzxkey", order="desc", **entries),
        get("/api/counts", by="qzxtag", **entries),
        get("/api/concordance", q="lantern"),
        get("/api/tags", prefix="q"),
        get("/api/tags", prefix="aside/"),
        get("/api/tags", prefix="qzxtag[@qzxkey='"),
        get("/api/words", q="qz"),
        get("/api/words", q="lantern q"),
        get("/api/collections"),
        get("/structure", collection=collection),
        get("/structure", collection=collection, name="qz"),
        get("/api/structure", limit=1000),
        get("/topics"),
        get("/topics", collection=collection),
        get("/topics", concept="qzxfinch"),
        get("/api/topics"),
        get("/api/topics", collection=collection),
        get("/api/topics", collection="harbour", concept="lantern"),
        get("/export.csv", column=["qzxtag", "@qzxkey", "aside"], **entries),
        get("/api/export.xml", **entries),
        get("/export.jsonl", tag="ledger"),
        get(document, **first),
        get(document, q="qzxfinch", **first),
        get(document, view="source", **first),
        get(document, **inside),
        get(f"/api{document}", **first),
        get(f"/api{document}", **inside),
        get(f"/collections/{collection}/originals/{file}"),
    ]


def of_listings(collection, file):
    """These may show that the file or its collection exists."""
    document = f"/collections/{collection}/documents/{file}"
    return [
        get("/structure"),
        get("/", q="harbour", collection="harbour"),
        get("/api/counts", q="harbour", by="$file"),
        get(f"/collections/{collection}/documents"),
        get(f"/api/collections/{collection}/documents"),
        get(document),
        get(document, view="source"),
        get(f"/api{document}"),
        get("/login"),
        get("/logout"),
        get("/api/openapi.json"),
        get("/setup/guess/"),
    ]


def of_management(collection, file, ids):
    """The admin and the write API. `ids` has the primary key to try for each model's name."""
    probes = []
    for model, pages in admin.site._registry.items():
        base = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        pk = ids[model._meta.model_name]
        probes += [get(base), get(f"{base}add/"), get(f"{base}{pk}/")]
        probes += [get(f"{base}{pk}/{page}/") for page in ("change", "history", "delete")]
        probes += [get(f"/admin/r/{ContentType.objects.get_for_model(model).pk}/{pk}/")]
        actions = {"delete_selected", *(getattr(a, "__name__", a) for a in pages.actions or ())}
        probes += [post(base, action=name, _selected_action=pk) for name in sorted(actions)]
    files, api = "/admin/xmlsearch/document/", f"/api/collections/{collection}"
    related = {"app_label": "xmlsearch", "model_name": "document", "field_name": "collection"}
    return [
        *probes,
        *(get(f"/admin/{page}") for page in ("", "xmlsearch/", "login/", "logout/", "jsi18n/")),
        *(get(f"/admin/{page}") for page in ("password_change/", "password_change/done/", "no/")),
        get(f"/admin/auth/user/{ids['user']}/password/"),
        get("/admin/autocomplete/", **related),
        get("/admin/xmlsearch/collection/", q=MARK),
        get(files, q=MARK),
        get(files, collection=collection),
        get(files, name__startswith=MARK),
        get("/admin/xmlsearch/job/", collection=collection),
        post(f"/admin/xmlsearch/job/{ids['job']}/retry/"),
        get("/admin/upload/", collection=collection),
        get("/admin/upload/", replace=ids["document"]),
        post("/admin/upload/", collection=collection, check=1),
        get(f"/api/jobs/{ids['job']}"),
        post(f"{api}/files", {"new.xml": "<new/>"}),
        Probe(quote(f"{api}/files/{file}"), "DELETE"),
        Probe(quote(api), "DELETE"),
    ]
