import re

import pytest
from django.urls import get_resolver
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from tests.web.pages import DEMO, PLAYS


@pytest.fixture
def api(client, ingest):
    ingest("plays", PLAYS)

    def api(name, status=200, **parameters):
        response = client.get(f"/api/{name}", parameters)
        assert response.status_code == status
        return response.json()

    return api


def test_search_gives_groups_whose_keys_narrow_it(api):
    result = api("search", q="love", per_group=1)
    assert (result["total"], result["records"]) == (7, 3)
    assert sum(group["count"] for group in result["groups"]) == 7
    for group in result["groups"]:
        (hit,) = group["hits"]
        assert [hit["snippet"][a:b].lower() for a, b in hit["marks"]] == ["love"]
        assert api("search", q="love", group=group["key"])["total"] == group["count"]


@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("search", "hits"),
        ("hits", "rows"),
        ("records", "rows"),
        ("concordance", "lines"),
        ("counts", "counts"),
        ("structure", "paths"),
    ],
)
def test_following_next_gives_every_row(api, client, name, field):
    asked = {"q": "love", "by": "@who", "collection": "plays"}
    page, rows = api(name, limit=2, **asked), []
    while rows.extend(page[field]) or page["next"]:
        page = client.get(page["next"]).json()
    assert rows == api(name, limit=100, **asked)[field]
    assert len(rows) == page["total"] > 2


def test_hits_with_no_value_are_sorted_last_either_way(api):
    def speakers(order):
        return [row["values"] for row in api("hits", q="love", sort="@who", order=order)["rows"]]

    assert speakers("asc") == [["#eve"], *[["#ida"]] * 3, *[["#tom"]] * 2, []]
    assert speakers("desc") == [*[["#tom"]] * 2, *[["#ida"]] * 3, ["#eve"], []]


@pytest.mark.parametrize("by", ["@who", "year", "$file", "$collection"])
def test_each_count_is_the_total_of_its_filter(api, by):
    for row in api("counts", q="love", by=by)["counts"]:
        assert api("search", q="love", where=by, **{"is": row["value"]})["total"] == row["count"]


def test_completion(api, ingest, run_jobs):
    assert api("tags", prefix="ti")["tags"] == [{"tag": "title", "count": 3}]
    assert api("words", q="sea sai")["completions"][0]["query"] == "sea sailor"
    ingest("demo", DEMO)
    run_jobs()
    concept = {"text": "lamp oil", "query": '"lamp oil"', "kind": "concept"}
    assert concept in api("words", q="lam")["completions"]


@pytest.mark.parametrize(
    "asked",
    [
        {"limit": "1001"},
        {"offset": "-1"},
        {"per_group": "many"},
        {"suggest": "no"},
        {"where": "year"},
        {"where": "absent", "is": "1"},
        {"tag": "a" * 5000},
    ],
)
def test_bad_input_is_named(api, asked):
    assert api("search", status=400, q="love", **asked)["error"]


def test_the_description_is_valid_and_lists_every_address(api):
    description = api("openapi.json")
    validate(description)
    routes = {route for [(route, _)], *_ in get_resolver().reverse_dict.values()}
    served = {"/" + re.sub(r"%\(\w+\)s", "{}", route) for route in routes if route[:4] == "api/"}
    described = {re.sub(r"\{\w+\}", "{}", path) for path in description["paths"]}
    assert served - {"/api/openapi.json"} == described


@pytest.mark.parametrize("q", ["lighthouse", "lighthose"])
def test_responses_have_exactly_the_described_fields(api, ingest, run_jobs, q):
    ingest("demo", DEMO)
    run_jobs()
    description = api("openapi.json")
    for schema in description["components"]["schemas"].values():
        schema["additionalProperties"] = False
    names = "search hits records concordance counts tags words collections structure"
    for name in names.split():
        response = description["paths"][f"/api/{name}"]["get"]["responses"]["200"]
        schema = response["content"]["application/json"]["schema"]
        validator = Draft202012Validator(schema | {"components": description["components"]})
        validator.validate(api(name, q=q, limit=5))
