"""Random trees, queries and edits give the same hits as a naive scan, across block boundaries."""

import os
import random

import pytest

from tests.naive_scan import Node, Scan
from tests.shelf import Shelf
from xmlsearch import limits
from xmlsearch.index import bitmaps, matching, reach, selection
from xmlsearch.search import Request, Search

# A tiny vocabulary makes random queries hit. Some words are two others put together.
WORDS = ["oak", "Oak", "oaks", "elm", "sun", "dial", "sundial", "Gärten", "garten", "7", "12"]
NAMES = ["a", "b", "c"]
SEEDS = range(int(os.environ.get("SEEDS", "12")))


@pytest.fixture(autouse=True)
def as_if_large_for_odd_seeds(request, monkeypatch):
    """These trees are too small to be given bitmaps, or more than a few zones."""
    if getattr(request.node, "callspec", None) and request.node.callspec.params["seed"] % 2:
        monkeypatch.setattr(bitmaps, "_FEWEST", 1)
        monkeypatch.setattr(reach, "_ZONE_BITS", 0)
        monkeypatch.setattr(reach, "_MOST_VALUE_WORDS", 6)
        monkeypatch.setattr(selection, "_MOST_IN_ZONES", 1000)
        if request.node.callspec.params["seed"] % 4 == 1:
            monkeypatch.setattr(reach, "_EDGE_COST", 0)
            monkeypatch.setattr(reach, "_CALLS_COST", 0)


def random_text(rng):
    words = [rng.choice(WORDS) + rng.choice([" ", " ", ", "]) for _ in range(rng.randint(1, 3))]
    return rng.choice(["", " "]) + "".join(words).rstrip(", ") + rng.choice(["", " "])


def random_attributes(rng):
    names = [name for name in ("@k", "@v") if rng.random() < 0.25]
    attributes = [Node(name, [" ".join(rng.choices(WORDS, k=rng.randint(1, 2)))]) for name in names]
    return attributes + ([Node("@xml:lang", ["de"])] if rng.random() < 0.08 else [])


def random_element(rng, depth, name=None):
    content, mixed = [], rng.random() < 0.55
    for _ in range(rng.randint(0, 2) + (name is not None) if depth else 0):
        content += [random_text(rng)] if mixed and rng.random() < 0.6 else [rng.choice(["", "\n"])]
        content.append(random_element(rng, depth - 1))
    if mixed or (not content and rng.random() < 0.7):
        content.append(random_text(rng))
    return Node(name or rng.choice(NAMES), content, random_attributes(rng))


def random_record(rng):
    while len((record := random_element(rng, 3, "rec")).xml().encode()) > 450:
        pass
    return record


def random_document(rng):
    def container(name, content):
        return Node(name, content, random_attributes(rng), is_container=True)

    def records():
        return [random_record(rng) for _ in range(rng.randint(1, 9))]

    return rng.choice(
        [
            lambda: random_record(rng),
            lambda: container("list", records()),
            lambda: container("list", [container("a", records()) for _ in range(3)]),
        ]
    )()


def random_tag(rng):
    def step(names):
        test = ("@k", rng.choice(WORDS)) if rng.random() < 0.15 else None
        return rng.choice(["/", "//"]), rng.choice(names), test

    last = step([*NAMES, *NAMES, "rec", "list", "*"]) if rng.random() < 0.85 else ("/", "@v", None)
    return [step([*NAMES, "rec", "list"]), last] if rng.random() < 0.3 else [last]


def random_words(rng):
    return rng.choice(
        [
            ("stemmed", rng.choice(WORDS)),
            ("stemmed", rng.choice(WORDS)),
            ("folded", rng.choice(WORDS)),
            ("exact", rng.choice(WORDS)),
            ("phrase", *rng.choices(WORDS, k=rng.choice([2, 2, 3]))),
            ("near", rng.randint(1, 3), *rng.sample(["oak", "elm", "garten", "7"], 2)),
            ("wildcard", rng.choice(["oa*", "*al", "s?n", "*a*e*", "s*l"])),
            ("fuzzy", rng.choice(["oka", "elk", "sundail"])),
        ]
    )


def random_query(rng, depth):
    kind = rng.choice(["words", "words", "and", "and", "or", "not", "scope", "range", "in-record"])
    if not depth or kind == "words":
        return random_words(rng)
    if kind in ("and", "or"):
        return kind, *(random_query(rng, depth - 1) for _ in range(2))
    if kind == "not":
        return "and", random_query(rng, depth - 1), ("not", random_query(rng, depth - 1))
    if kind == "in-record":
        return "and", random_words(rng), ("in-record", random_words(rng))
    if kind == "range":
        return "scope", [("/", rng.choice(["b", "@v"]), None)], ("range", rng.choice([5, 8]), 20)
    return "scope", random_tag(rng), random_query(rng, depth - 1)


def typed_tag(tag):
    steps = [axis + name + (f"[{t[0]}='{t[1]}']" if t else "") for axis, name, t in tag or []]
    return "".join(steps).lstrip("/")


def typed(query):
    kind, *parts = query
    if kind in ("and", "or"):
        return "(" + f" {kind.upper()} ".join(map(typed, parts)) + ")"
    if kind == "scope":
        return f"//{typed_tag(parts[0])}:({typed(parts[1])})"
    if kind in ("not", "in-record"):
        return f"{'-' if kind == 'not' else 'in-record:'}({typed(parts[0])})"
    forms = {
        "folded": '"{0}"',
        "exact": "={0}",
        "phrase": '"' + " ".join(map(str, parts)) + '"',
        "near": '"{1} {2}"~{0}',
        "fuzzy": "{0}~1",
        "range": "[{0} TO {1}]",
    }
    return forms.get(kind, "{0}").format(*parts)


def edit(rng, shelf, documents):
    action = rng.choice(["add", "add", "delete", "merge"])
    if action == "add":
        added = {f"{rng.randrange(6)}.xml": random_document(rng) for _ in range(2)}
        shelf.add({name: root.xml() for name, root in added.items()}, rng.randint(1, 3))
        documents |= added
    elif action == "delete" and len(documents) > 2:
        name = rng.choice(sorted(documents.keys() - {"names.xml"}))
        shelf.delete(name)
        del documents[name]
    elif action == "merge":
        shelf.merge(rng.sample(shelf.refs, rng.randint(1, len(shelf.refs))))


@pytest.mark.parametrize("seed", SEEDS)
def test_hits_are_those_of_a_naive_scan(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 1000)
    rng = random.Random(seed)
    # With every name present, no `tag:` is read as a word.
    leaves = [Node(name, [], [Node("@v", ["x"])]) for name in [*NAMES, "list"]]
    documents = {"names.xml": Node("rec", leaves), "0.xml": random_document(rng)}
    shelf = Shelf(tmp_path, record_tag="rec").add({n: d.xml() for n, d in documents.items()}, 1)
    with_hits = 0
    for _ in range(5):
        edit(rng, shelf, documents)
        scans = {name: Scan(root) for name, root in documents.items()}
        for _ in range(12):
            tag = random_tag(rng) if rng.random() < 0.6 else None
            query = rng.choices(
                [random_query(rng, 2), ("not", random_words(rng)), ("and",)], [12, 1, bool(tag)]
            )[0]
            expected = [(n, hit.xpath()) for n, s in scans.items() for hit in s.hits(query, tag)]
            hits = shelf.hits(typed(query), typed_tag(tag))
            found = [(hit.document, hit.xpath) for hit in hits]
            assert sorted(found) == sorted(expected), (typed(query), typed_tag(tag))
            result = shelf.search(typed(query), typed_tag(tag))
            assert result.total == sum(group.count for group in result.groups) == len(expected)
            with_hits += bool(expected)
    assert with_hits >= 10


@pytest.mark.parametrize("seed", SEEDS[::3])
@pytest.mark.parametrize("lifting_cost", [0, 1000], ids=["as broad", "as narrow"])
def test_narrowings_counted_together_are_those_searched_alone(
    seed, lifting_cost, tmp_path, monkeypatch
):
    monkeypatch.setattr(matching, "_LIFTING_COST", lifting_cost)
    monkeypatch.setattr(limits, "BLOCK_BYTES", 1000)
    rng = random.Random(seed)
    files = {f"{number}.xml": random_document(rng).xml() for number in range(6)}
    shelf = Shelf(tmp_path, record_tag="rec").add(files, 3)
    shelf.delete("0.xml")
    counted = 0
    for _ in range(30):
        q, tag = typed(random_query(rng, 1)), typed_tag(rng.choice([random_tag(rng), None]))
        added = [rng.choice(["", "in-record:"]) + typed(random_words(rng)) for _ in range(5)]
        hits, *alone = (Search(shelf.snapshot, Request(text, tag)) for text in [q, *added])
        counts = hits.hits.count_each([each.parsed.query for each in alone])
        assert counts == [shelf.search(f"{q} {text}", tag).total for text in added], (q, added)
        counted += sum(counts)
    assert counted > 50


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_marks_cover_the_word_and_nothing_else(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 1000)
    rng = random.Random(seed)
    files = {f"{number}.xml": random_document(rng).xml() for number in range(6)}
    shelf = Shelf(tmp_path, record_tag="rec").add(files, 2)
    for word in "elm", "sundial", "12":
        for tag in "", "rec", "list", "b", "@v":
            for hit in shelf.hits(f'"{word}"', tag):
                assert {hit.snippet[a:b] for a, b in hit.marks} == {word}
    assert shelf.hits("elm")


def test_arbitrary_text_never_raises(tmp_path):
    rng = random.Random(0)
    shelf = Shelf(tmp_path).add({f"{n}.xml": random_document(rng).xml() for n in range(3)})
    bits = [*"()[]\"“”'*?~:=-/@<>\\., \n\0\x01\x1f\ud800\u0301\u00ad北한²½ﷺ٣", *WORDS, *NAMES]
    bits += [
        " OR ",
        " AND ",
        "NOT ",
        " TO ",
        "in-record:",
        "a:",
        "[1 TO 9]",
        "~9",
        "9" * 400,
        "1e999",
    ]
    answered = 0
    for _ in range(100 * len(SEEDS)):
        q, tag = ("".join(rng.choices(bits, k=rng.randint(0, size))) for size in (9, 3))
        result = shelf.search(q, tag)
        assert result.total == sum(group.count for group in result.groups), (q, tag)
        assert result.as_json()["total"] == result.total
        answered += bool(result.total)
    assert answered > 20
