from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import OperationalError
from django.db.models import F

from tests.installation import PASSWORD
from xmlsearch import limits
from xmlsearch.models import Collection, Job, LoginAttempt
from xmlsearch.operations import health
from xmlsearch.operations.first_admin import setup_path

pytestmark = pytest.mark.usefixtures("data_folder")


def test_the_setup_link_makes_one_admin_and_then_is_gone(client):
    path = setup_path()
    form = {"username": "ann", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post("/setup/guess/", form).status_code == 404
    assert b"too common" in client.post(path, form | dict.fromkeys(form, "password")).content
    assert client.post(path, form, follow=True).redirect_chain == [("/admin/", 302)]
    assert client.post(path, form | {"username": "bob"}).status_code == 404
    assert (User.objects.get(is_superuser=True).username, setup_path()) == ("ann", None)


def by_the_link(client, path):
    client.post(path, {"username": "ann", "password1": PASSWORD, "password2": PASSWORD})


def by_a_command(client, path):
    User.objects.create_superuser("ann")


def by_a_restore(client, path):
    User.objects.bulk_create([User(username="ann", is_superuser=True)])
    assert setup_path() is None


@pytest.mark.parametrize("make_admin", [by_the_link, by_a_command, by_a_restore])
@pytest.mark.parametrize("is_deleted", [True, False])
def test_an_old_setup_link_stays_dead_when_no_superuser_is_left(client, make_admin, is_deleted):
    old = setup_path()
    assert (setup_path(), client.get(old).status_code) == (old, 200)
    make_admin(client, old)
    admins = User.objects.filter(is_superuser=True)
    assert admins.delete()[0] if is_deleted else admins.update(is_superuser=False)
    assert client.get(old).status_code == 404
    new = setup_path()
    assert (client.get(old).status_code, client.get(new).status_code) == (404, 200)


@pytest.mark.parametrize("page", ["/admin/login/", "/login"])
def test_failed_logins_are_limited_per_address_and_in_all(client, monkeypatch, page):
    monkeypatch.setattr(limits, "LOGIN_ATTEMPTS_FROM_ADDRESS", 2)
    monkeypatch.setattr(limits, "LOGIN_ATTEMPTS", 4)
    User.objects.create_superuser("ann", password=PASSWORD)

    def log_in(password, address):
        client.logout()
        form = {"username": "ann", "password": password}
        return client.post(page, form, REMOTE_ADDR=f"127.0.0.{address}")

    for _ in range(2):
        assert b"limit" not in log_in("wrong", 2).content
    assert b"the limit is 2 in 15 minutes" in log_in(PASSWORD, 2).content
    assert log_in(PASSWORD, 3).status_code == 302
    log_in("wrong", 4), log_in("wrong", 5)
    assert b"the limit is 4" in log_in(PASSWORD, 6).content
    LoginAttempt.objects.update(at=F("at") - timedelta(minutes=limits.LOGIN_MINUTES))
    assert log_in(PASSWORD, 2).status_code == 302


def test_a_body_is_refused_by_its_declared_size(client, admin_client):
    huge = admin_client.post("/admin/", CONTENT_LENGTH=str(limits.UPLOAD_BYTES + 1))
    assert (huge.status_code, b"16,384 MB" in huge.content) == (413, True)
    for path in ("/admin/login/", "/api/search"):
        assert client.post(path, CONTENT_LENGTH=str(10 * limits.MB)).status_code == 401


def test_health_counts_jobs_but_names_nothing(client):
    secret = Collection.objects.create(name="merger", private=True)
    Job.objects.create(collection=secret, state=Job.State.FAILED, error="merger.xml is broken")
    response = client.get("/health")
    assert list(response.json()) == ["status", "workers", "waiting", "running", "failed", "problem"]
    assert (response.json()["failed"], b"merger" in response.content) == (1, False)


def test_health_is_down_without_the_database_or_the_data_folder(client, monkeypatch, data_folder):
    def fail():
        raise OperationalError("password for secret-host")

    assert client.get("/health", HTTP_HOST="10.0.0.7").status_code == 200
    (data_folder / "originals").rmdir()
    assert client.get("/health").status_code == 503
    monkeypatch.setattr(health, "worker_status", fail)
    assert client.get("/health").json() == {"status": "down", "problem": "No database."}
