"""PostgreSQL, Redis, two workers and two web processes give what one machine gives."""

import json
import os
import random
import signal

import pytest

from tests.installation import Installation, wait_for
from tests.stored import records, zipped

RIGGED = "tests.jobs.small_blocks"
TOKEN = """
from django.contrib.auth.models import User
from xmlsearch.tokens.models import Token
print(Token(name="test", user=User.objects.create_superuser("ann")).issue())
"""
QUERIES = [
    {"q": "fig"},
    {"q": "harbour", "tag": "p"},
    {"q": '"tide table" OR n7'},
    {"q": "p*t -wasp"},
    {"tag": "entry"},
]


def corpus():
    chance = random.Random(1)
    topics = [
        ["fig harvest", "dried fruit", "fig wasp", "pollen grain"],
        ["harbour crane", "tide table", "pilot boat", "harbour dues"],
    ]

    def paragraph(topic):
        return f"<p>{', '.join(chance.choices(topic, k=40))}.</p>"

    files = {f"{n}.xml": f"<doc>{paragraph(topics[n % 2]) * 5}</doc>" for n in range(100)}
    return files | {"list.xml": records(3000), "bad.xml": "<a>"}


def answers(site):
    return [
        {
            "total": answer["total"],
            "groups": [(group["label"], group["paths"]) for group in answer["groups"]],
            "hits": sorted(
                (hit["document"], hit["xpath"], hit["snippet"]) for hit in answer["hits"]
            ),
            "suggestions": answer["suggestions"],
        }
        for answer in (site.search(**query, collection="c", limit=20) for query in QUERIES)
    ]


@pytest.fixture
def cluster(tmp_path, redis, create_postgres_database):
    env = {"DATABASE_URL": create_postgres_database(), "REDIS_URL": redis.url}
    with Installation(tmp_path / "cluster", **env, XMLSEARCH_BUILD_PROCESSES="1") as cluster:
        yield cluster


@pytest.mark.parametrize("victim", ["owner", "helper"])
def test_a_worker_killed_in_mid_ingest_changes_no_answer(installation, cluster, victim):
    installation.upload("c", corpus())
    alone = installation.serve(module=RIGGED)

    token = cluster.python(TOKEN)
    cluster.run("configure", "c", "--language", "en")
    sites = [cluster.serve("--no-worker") for _ in range(2)]
    holds = [cluster.folder / f"hold{n}" for n in range(2)]
    for hold in holds:
        hold.touch()
    workers = [cluster.start("worker", module=RIGGED, HOLD=str(hold)) for hold in holds]
    wait_for(lambda: sites[0].health()["workers"] == 2)
    headers = {"Authorization": f"Bearer {token}"}
    accepted = sites[1].request("/api/collections/c/files/x.zip", zipped(corpus()), headers, "PUT")
    job = json.load(accepted)["id"]
    # Both are now building blocks of the one ingest.
    wait_for(lambda: all(any(hold.parent.glob(f"{hold.name}.*")) for hold in holds))
    assert [site.search("fig")["total"] for site in sites] == [0, 0]
    [doomed] = [w for w in workers if ("(ingest c)" in w.log.read_text()) == (victim == "owner")]
    os.killpg(doomed.pid, signal.SIGKILL)
    for hold in holds:
        hold.unlink()

    for site in (alone, sites[0]):
        site.wait_for_jobs()
        assert site.health()["failed"] == 0
    expected = answers(alone)
    assert all(answer["total"] for answer in expected)
    assert any(answer["suggestions"] for answer in expected)
    assert answers(sites[0]) == answers(sites[1]) == expected
    done = cluster.job(job)
    assert done["report"]["summary"] == "101 added, 1 refused"
    assert done["attempts"] == (2 if victim == "owner" else 1)
    cluster.run("verify")


def test_another_worker_s_blocks_are_published(cluster):
    worker = cluster.start("worker", module=RIGGED)
    wait_for(lambda: "started" in worker.log.read_text())
    hold = cluster.folder / "hold"
    hold.touch()
    ingest = cluster.start("ingest", "c", cluster.write(corpus()), module=RIGGED, HOLD=str(hold))
    wait_for(lambda: "did part" in worker.log.read_text())
    hold.unlink()
    assert ingest.wait(60) == 1
    assert cluster.search("salt")["total"] == 3000
    cluster.run("verify")


def test_the_leaves_of_one_neighborhood_are_spread_over_the_workers(cluster):
    holds = [cluster.folder / f"hold{n}" for n in range(2)]
    for hold in holds:
        hold.touch()
        worker = cluster.start("worker", module=RIGGED, HOLD_LEAVES=str(hold))
        wait_for(lambda worker=worker: "started" in worker.log.read_text())
    cluster.run("ingest", "c", cluster.write(corpus()), module=RIGGED, status=1)
    site = cluster.serve("--no-worker")
    wait_for(lambda: all(any(hold.parent.glob(f"{hold.name}.*")) for hold in holds))
    for hold in holds:
        hold.unlink()
    site.wait_for_jobs()
    assert site.health()["failed"] == 0
    assert any(answer["suggestions"] for answer in answers(site))


def test_writers_at_once_on_postgresql_lose_no_file(cluster):
    inputs = [
        cluster.write({f"{n}.xml": "<a>fig</a>", "s.xml": f"<a>yew {n}</a>"}) for n in range(5)
    ]
    writers = [cluster.start("ingest", "c", folder) for folder in inputs]
    assert [writer.wait(120) for writer in writers] == [0] * 5
    assert [cluster.search(q)["total"] for q in ("fig", "yew")] == [5, 1]
