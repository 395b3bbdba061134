"""Every page of our own model admins, against each permission that opens it."""

import pytest
from django.contrib.auth.models import Permission
from django.test import Client

from tests.accounts import EVERY_PERMISSION, UPLOADER, account, client_of, staff, text_of
from xmlsearch.tokens.models import Token

SEE_JOBS = ["view_job", "change_job", "change_collection", " ".join(UPLOADER)]
OPENED_BY = {
    "upload/": [" ".join(UPLOADER)],
    "upload/?replace={document}": [" ".join(UPLOADER)],
    "xmlsearch/collection/": ["view_collection", "change_collection"],
    "xmlsearch/collection/add/": ["add_collection"],
    "xmlsearch/collection/{collection}/change/": ["view_collection", "change_collection"],
    "xmlsearch/collection/{collection}/history/": ["view_collection", "change_collection"],
    "xmlsearch/collection/{collection}/delete/": ["delete_collection"],
    "xmlsearch/document/": ["view_document", "change_document"],
    "xmlsearch/document/{document}/change/": ["view_document", "change_document"],
    "xmlsearch/document/{document}/history/": ["view_document", "change_document"],
    "xmlsearch/document/{document}/delete/": ["delete_document"],
    "xmlsearch/job/": SEE_JOBS,
    "xmlsearch/job/{job}/change/": SEE_JOBS,
    "xmlsearch/job/{job}/delete/": ["view_job delete_job"],
    "xmlsearch_tokens/token/": ["view_token", "change_token"],
    "xmlsearch_tokens/token/add/": ["add_token"],
    "xmlsearch_tokens/token/{token}/change/": ["view_token", "change_token"],
    "xmlsearch_tokens/token/{token}/delete/": ["delete_token"],
}


@pytest.fixture
def visit(ingest):
    collection = ingest("birds", {"a.xml": "<a>heron</a>"})
    ids = {
        "collection": collection.pk,
        "document": collection.documents.get().pk,
        "job": collection.jobs.get(kind="ingest").pk,
    }

    def visit(client, page):
        token = Token(name="own", user=getattr(client, "user", None) or account())
        token.issue()
        return client.get(f"/admin/{page.format(token=token.pk, **ids)}")

    return visit


@pytest.mark.parametrize("page", OPENED_BY)
def test_a_page_opens_with_its_permissions_and_with_no_others(visit, page):
    for enough in OPENED_BY[page]:
        assert visit(staff(*enough.split()), page).status_code == 200, enough
    needed = {enough.split()[-1] for enough in OPENED_BY[page]}
    others = set(Permission.objects.values_list("codename", flat=True)) - needed
    assert visit(staff(*others), page).status_code == 403
    for stranger in (Client(), client_of(account(EVERY_PERMISSION, is_staff=False))):
        assert visit(stranger, page).url.startswith("/admin/login/")


def test_the_overview_offers_only_what_the_user_may_do(visit):
    assert "Upload files" in text_of(visit(staff(*UPLOADER), ""))
    reader = text_of(visit(staff("view_collection"), ""))
    assert "Collections" in reader
    assert not {"Upload", "Jobs", "Documents", "Tokens"} & set(reader.split())


def test_a_user_with_a_token_and_a_collection_can_be_deleted(ingest):
    leaver = account()
    ingest("birds", {"a.xml": "<a/>"}, private=True).users.add(leaver)
    Token(name="import", user=leaver).issue()
    client, address = staff("delete_user"), f"/admin/auth/user/{leaver.pk}/delete/"
    assert "ollection" not in text_of(client.get(address))
    client.post(address, {"post": "yes"})
    assert not Token.objects.exists()
