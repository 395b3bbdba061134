"""What all pages share: headers, errors, logging in, and a URL prefix."""

import pytest
from django.template.loader import render_to_string
from django.test import Client
from django.urls import set_script_prefix

from tests.web.pages import PLAYS, Page


@pytest.mark.parametrize("address", ["/", "/?q=a", "/absent", "/api/tags", "/admin/login/"])
def test_every_response_has_the_policy_and_is_kept_from_shared_caches(client, data_folder, address):
    headers = client.get(address).headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert "private" in headers["Cache-Control"]


def test_errors_are_pages_on_the_site_and_json_in_the_api(client, data_folder):
    assert Page(client, "/absent", status=404).heading == "Not found"
    assert client.get("/api/absent").json() == {"error": "There is nothing at this address."}
    assert client.post("/api/search").status_code == 405
    assert b"expired" in Client(enforce_csrf_checks=True).post("/login").content
    assert "Something went wrong" in render_to_string("500.html")


def test_a_reader_logs_in_to_a_private_collection_and_out_again(client, ingest, django_user_model):
    reader = django_user_model.objects.create_user("reader", password="sea-shanty")
    ingest("plays", PLAYS, private=True).users.add(reader)
    form = Page(client, q="love").follow("Log in")
    fields = {"username": "reader", "next": form.select("[name=next]")[0]["value"]}
    assert b'role="alert"' in client.post("/login", fields | {"password": "wrong"}).content
    back = client.post("/login", fields | {"password": "sea-shanty"}).url
    assert Page(client, back).heading == "7 hits for love"
    client.post("/logout")
    assert Page(client, back).heading == "No hits for love"


def test_every_address_keeps_the_sites_prefix(client, ingest, settings):
    ingest("plays", PLAYS)
    settings.FORCE_SCRIPT_NAME, settings.STATIC_URL = "/archive", "/archive/static/"
    set_script_prefix("/archive")  # the test client leaves this to its caller
    try:
        views = [f"/?q=love&view={view}" for view in ("groups", "list", "concordance", "count")]
        pages = [Page(client, address) for address in ["/", "/structure", "/?q=lvoe", *views]]
        listed = client.get("/api/hits?q=love&limit=1").json()
    finally:
        set_script_prefix("/")
    names = "href", "src", "action", "formaction", "data-tags", "data-words"
    addresses = {tag[name] for page in pages for name in names for tag in page.select(f"[{name}]")}
    addresses |= {listed["next"], listed["rows"][0]["hit"]["url"]}
    assert {each for each in addresses if not each.startswith(("/archive/", "#"))} == set()
