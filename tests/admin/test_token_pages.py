import re
from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from tests.accounts import account, bearer, found, staff, superuser, text_of
from xmlsearch.tokens.models import Token

TOKENS = "/admin/xmlsearch_tokens/token/"


@pytest.fixture
def closed(ingest):
    return ingest("closed", {"a.xml": "<a>heron</a>"}, private=True)


def make(client, **fields):
    response = client.post(f"{TOKENS}add/", {"name": "import", **fields})
    assert "no-store" in response["Cache-Control"]
    return re.search('id="secret">(.*?)<', response.text)[1]


def sending(authorization):
    return Client(headers={"Authorization": authorization})


def test_a_token_is_shown_once_works_and_is_revoked(closed):
    owner = staff("add_token", "view_token", "delete_token")
    closed.users.add(owner.user)
    secret = make(owner)
    program, token = sending(f"Bearer {secret}"), Token.objects.get()
    assert found(program, "heron") == ["a.xml"]
    assert Token.objects.get().last_used

    stored = [*Token.objects.values(), *LogEntry.objects.values(), owner.cookies]
    stored += [session.get_decoded() for session in Session.objects.all()]
    shown = [owner.get(page).text for page in (TOKENS, f"{TOKENS}{token.pk}/change/")]
    assert secret not in str(stored + shown)

    owner.post(TOKENS, {"action": "revoke", "_selected_action": token.pk})
    assert program.get("/api/search").status_code == 401


def test_only_a_superuser_makes_or_sees_the_tokens_of_others(db):
    admin, other = superuser(), staff("add_token", "view_token", "delete_token")
    make(other, user=admin.user.pk)
    assert Token.objects.get().user == other.user
    reader = account(is_staff=False)
    make(admin, name="for the reader", user=reader.pk)
    assert "for the reader" in text_of(admin.get(TOKENS))
    assert "for the reader" not in text_of(other.get(TOKENS))
    other.post(TOKENS, {"action": "revoke", "_selected_action": reader.tokens.get().pk})
    assert reader.tokens.exists()


def test_a_token_follows_its_users_access(closed):
    user = account()
    program = bearer(user)
    assert found(program, "heron") == []
    closed.users.add(user)
    assert found(program, "heron") == ["a.xml"]
    assert "no-store" in program.get("/api/search")["Cache-Control"]
    user.is_active = False
    user.save()
    assert program.get("/api/search").status_code == 401


def test_a_token_works_until_the_end_of_its_last_day(db):
    today = timezone.localdate()
    yesterday = today - timedelta(days=1)
    assert bearer(account(), expires=today).get("/api/search").status_code == 200
    assert bearer(account(), expires=yesterday).get("/api/search").status_code == 401
    response = staff("add_token").post(f"{TOKENS}add/", {"name": "old", "expires": yesterday})
    assert "That day has passed" in text_of(response)


def test_a_token_does_not_open_the_admin(db):
    assert bearer(account(is_superuser=True)).get("/admin/").url.startswith("/admin/login/")


@pytest.mark.parametrize("header", ["Basic YTpi", "Bearer of.a.proxy"])
def test_a_proxys_credentials_are_left_alone(db, header):
    assert sending(header).get("/api/search").status_code == 200
