"""An outsider cannot tell a site that holds a secret from one that does not.

Every probe is put to both sites, and the answers must be the same to the byte. That covers counts,
order and scores as well as words. Before the secret is hidden the same probes must tell the two
apart, which also fills every cache with it.
"""

import difflib
import itertools
import json
import re
from contextlib import contextmanager

import pytest
from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.test import Client

from tests.accounts import EVERY_PERMISSION, account, client_of, with_session_and_token
from tests.leaks import probes
from tests.leaks.probes import MARK, ask, get
from tests.leaks.worlds import harmless_ledger, ledger, secret_ledger
from xmlsearch.neighborhoods.models import Node
from xmlsearch.storage.publishing import delete_documents

ABSENT = dict.fromkeys(["collection", "document", "job", "node", "user", "group", "token"], 1)
# Form tokens, clock times and durations.
INCIDENTAL = re.compile(
    r"\d\d?(:\d\d)+( [ap]\.m\.)?|\d\d? [ap]\.m\.|noon|midnight"
    r"|[\d.]+(\s|&nbsp;)m?s\b"
)


class Site:
    """Two public collections, and the ledger in question."""

    def __init__(self, ingest, run_jobs, collection, file):
        self.ingest, self.run_jobs = ingest, run_jobs
        self.name, self.file = collection, file
        for name in ("harbour", "village"):
            ingest(name, {"public.xml": ledger(name)})
        run_jobs()

    def add(self, xml, **settings):
        self.collection = self.ingest(self.name, {self.file: xml}, **settings)
        self.run_jobs()

    def change(self, **settings):
        vars(self.collection).update(settings)
        self.collection.save()

    def answers(self, client, asked=None):
        if asked is None:
            where = self.name, self.file
            asked = probes.of_content(*where) + probes.of_listings(*where)
        return {probe: _essence(ask(client, probe)) for probe in asked}


@pytest.fixture
def site(ingest, run_jobs, monkeypatch):
    """`with site(collection, file)` starts afresh each time, with the same ids."""

    @contextmanager
    def site(collection, file):
        monkeypatch.setattr("tests.accounts._numbers", itertools.count())
        with transaction.atomic():
            yield Site(ingest, run_jobs, collection, file)
            transaction.set_rollback(True)

    return site


def _essence(answer):
    assert not answer.is_fault
    kept = {name: answer.headers.get(name) for name in ("Location", "Content-Disposition")}
    return f"{answer.status} {kept}\n{INCIDENTAL.sub('', answer.text)}"


def assert_alike(one, other, seen=lambda text: text):
    told = [probe for probe in one if seen(one[probe]) != seen(other[probe])]
    if told:
        lines = (re.split(r'\n|(?<=,)(?=")', answers[told[0]]) for answers in (one, other))
        difference = "\n".join(itertools.islice(difflib.unified_diff(*lines, n=1), 30))
        pytest.fail("\n".join(f"{p.method} {p.address}" for p in told) + f"\n{difference}")


def assert_told_apart(one, other, asked):
    assert [probe.address for probe in asked if one[probe] == other[probe]] == []


def secrets_and_totals(text):
    """Until the worker has been, weights may still be those of the text as it was."""
    totals = re.findall(r'"(?:total|records)":\d+', text) if '"regions"' not in text else []
    return text[:3], set(re.findall(rf"{MARK}\w*", text)), totals


def exclude(site, _):
    site.change(excluded_paths="entry/aside")


def mark_internal(site, make_ledger):
    site.ingest(site.name, {site.file: make_ledger("internal")})


def replace_file(site, _):
    site.ingest(site.name, {site.file: ledger("secret")})


def delete_file(site, _):
    delete_documents(site.collection, [site.file])


def delete_collection(site, _):
    site.collection.delete()


def make_private(site, _):
    site.change(private=True)


@pytest.mark.parametrize(
    ("hide", "collection", "file"),
    [
        (exclude, "harbour", "ledger.xml"),
        (mark_internal, "harbour", "ledger.xml"),
        (replace_file, "harbour", "ledger.xml"),
        (delete_file, "harbour", "qzxfile.xml"),
        (delete_collection, "qzxvault", "qzxfile.xml"),
        (make_private, "qzxvault", "qzxfile.xml"),
    ],
)
def test_what_was_public_is_hidden_at_once_and_leaves_no_trace(site, hide, collection, file):
    before, at_once, afterwards = [], [], []
    for make_ledger in (secret_ledger, harmless_ledger):
        with site(collection, file) as each:
            each.add(make_ledger())
            before.append(each.answers(Client()))
            hide(each, make_ledger)
            at_once.append(each.answers(Client()))
            each.run_jobs()
            afterwards.append(each.answers(client_of(account(is_staff=False))))
    assert_told_apart(*before, probes.of_content(collection, file))
    assert_alike(*at_once, seen=secrets_and_totals)
    # Nor may the old neighborhood confirm a guess, by relating the word to what is still there.
    guesses = [get("/api/search", q="qzxfinch"), get("/topics", concept="qzxfinch")]
    assert_alike(*({guess: answers[guess] for guess in guesses} for answers in at_once))
    assert_alike(*afterwards)


@pytest.mark.parametrize(
    ("probe", "field"),
    [
        (get("/api/search", q="qzxfinc"), "advice"),
        (get("/api/search", tag="qzxtga"), "advice"),
        (get("/api/search", q="lantern"), "suggestions"),
        (get("/api/words", q="qz"), "completions"),
        (get("/api/topics"), "regions"),
    ],
)
def test_the_secret_is_one_that_advice_suggestions_and_topics_would_tell(site, probe, field):
    assert probe in probes.of_content("qzxvault", "qzxfile.xml")
    with site("qzxvault", "qzxfile.xml") as each:
        each.add(secret_ledger())
        assert MARK in str(json.loads(ask(Client(), probe).text)[field])


# These answer everyone alike, open to nobody, or are about users, groups and tokens.
SAME_FOR_ALL = re.compile(
    r"login|logout|first-admin|api-description"
    r"|admin:(index|app_list|login|logout|jsi18n|password_change.*)"
    r"|admin:(auth|xmlsearch_tokens)_.*|admin:.*_add|admin:neighborhoods_node_delete|admin/.*"
)


def test_a_private_collection_cannot_be_told_from_none(site):
    where = "qzxvault", "qzxfile.xml"
    outside, inside, ids = [], [], {}
    for exists in (True, False):
        with site(*where) as each:
            member, group = account(EVERY_PERMISSION), Group.objects.create(name="family")
            member.groups.add(group)
            outsider = account(EVERY_PERMISSION)
            # Who may create a collection is told that its name is taken.
            outsider.user_permissions.remove(Permission.objects.get(codename="add_collection"))
            if exists:
                each.add(secret_ledger(), private=True, title="qzxtitle")
                each.collection.users.add(member)
                each.collection.groups.add(group)
                ids = {
                    "collection": each.collection.pk,
                    "document": each.collection.documents.get().pk,
                    "job": each.collection.jobs.create(kind="reindex", state="failed").pk,
                    "node": Node.objects.filter(collection=each.collection).first().pk,
                    "user": member.pk,
                    "group": group.pk,
                    "token": 1,
                }
            asked = [
                *probes.of_content(*where),
                *probes.of_listings(*where),
                *probes.of_management(*where, ids),
            ]
            for user, answers in ((member, inside), (outsider, outside)):
                answers.append(each.answers(with_session_and_token(user), asked))
    assert_alike(*outside)
    telling = {probe.view for probe in asked if inside[0][probe] != inside[1][probe]}
    assert [
        view for view in set(probes.every_view()) - telling if not SAME_FOR_ALL.fullmatch(view)
    ] == []


def test_every_url_pattern_is_probed(db):
    where = "vault", "file.xml"
    asked = probes.of_content(*where) + probes.of_listings(*where)
    asked += probes.of_management(*where, ABSENT)
    assert set(probes.every_view()) == {probe.view for probe in asked}


def test_withdrawn_access_ends_with_the_next_request(site):
    with site("qzxvault", "qzxfile.xml") as each:
        each.add(secret_ledger(), private=True)
        reader, group = account(is_staff=False), Group.objects.create(name="family")
        client = client_of(reader)
        unknown = each.answers(client)
        each.collection.groups.add(group)
        reader.groups.add(group)
        assert_told_apart(unknown, each.answers(client), probes.of_content(each.name, each.file))
        reader.groups.clear()
        assert_alike(unknown, each.answers(client))


def test_no_answer_may_be_kept_by_a_shared_cache(site):
    with site("qzxvault", "qzxfile.xml") as each:
        each.add(secret_ledger(), private=True)
        client = client_of(account(is_superuser=True))
        for probe in probes.of_content(each.name, each.file):
            assert "private" in ask(client, probe).headers["Cache-Control"], probe
