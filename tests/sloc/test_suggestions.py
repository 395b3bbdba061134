import random
import subprocess
import sys
from unittest.mock import Mock

import pytest

from tests.sloc.library import Library
from tests.sloc.texts import SUBJECTS, SURNAMES, notes, paragraphs, sentence
from xmlsearch.exploring.completions import complete_concepts
from xmlsearch.index import Snapshot
from xmlsearch.index.hits import Hits
from xmlsearch.neighborhoods import planning
from xmlsearch.query import parse_query
from xmlsearch.search import Request, search
from xmlsearch.search.suggestions.concepts import as_query
from xmlsearch.search.suggestions.confirming import SHOWN


def texts(suggestions):
    return {suggestion.text for suggestion in suggestions}


def test_suggestions_come_from_the_subject_of_the_hits(planted):
    assert texts(planted.suggest("yeast", "p")) == set(SUBJECTS["baking"]) - {"yeast"}


def test_an_ambiguous_word_offers_both_senses_under_different_regions(planted):
    found = planted.suggest("bank", "p")
    assert len(found) == SHOWN
    river, money = ([s for s in found if s.text in SUBJECTS[name]] for name in ("river", "money"))
    assert len(river) >= 3 <= len(money)
    assert not {s.region for s in river} & {s.region for s in money}
    headings = [suggestion.region for suggestion in found]
    assert headings == sorted(headings, key=headings.index)


def test_a_rare_sense_gets_a_place(library):
    library.add({"a.xml": notes(["money", "baking", "sailing"], 60), "b.xml": notes(["river"], 12)})
    assert texts(library.build().suggest("bank", "p")) & set(SUBJECTS["river"])


def test_a_short_field_is_narrowed_by_the_rest_of_its_records(planted):
    found = planted.suggest("tanaka", "surname")
    assert texts(found) == set(SUBJECTS["sailing"])
    assert 'tanaka in-record:"spring tide"' in {suggestion.query for suggestion in found}


def test_a_short_field_in_a_long_record_is_narrowed_by_what_stands_beside_it(library):
    chance, partners = random.Random(0), ["Okafor", "Moreau", "Lindqvist"]

    def paragraphs_of(concepts, count):
        return "".join(
            f"<p>{sentence(chance.sample(concepts, 4), chance)}</p>" for _ in range(count)
        )

    def article(number):
        cited = f"<surname>Haddad</surname><surname>{partners[number % 3]}</surname>"
        body = paragraphs_of(SUBJECTS["baking" if number % 2 else "money"], 30)
        near = paragraphs_of(SUBJECTS["sailing"], 20)
        return f"<note>{body}{near}<ref>{cited}</ref></note>"

    articles = f"<notes>{''.join(map(article, range(12)))}</notes>"
    library.add({"a.xml": articles, "b.xml": notes()}).build()
    found = texts(library.suggest("haddad", "surname"))
    assert found == set(partners)


def test_offers_that_would_keep_every_hit_are_not_counted(library, monkeypatch):
    library.add({"a.xml": notes(), "b.xml": paragraphs(*["Tallow, wick, lantern."] * 6)}).build()
    assert library.total("tallow wick lantern", "p") == library.total("tallow", "p") == 6
    monkeypatch.setattr(Hits, "count_each", Mock(side_effect=AssertionError))
    assert library.suggest("tallow", "p") == []


@pytest.mark.parametrize(
    "concept",
    [
        *["otter", "Tür", "OR", "p53", "reed bed", "IL-6", "Philosopher's Stone", "αβ T-cell"],
        *["頭中将", "コンピュータ", "한국어", "ภาษาไทย", "हिन्दी", "col·lecció", "צה״ל"],
    ],
)
def test_a_concept_is_counted_as_the_query_that_is_shown(concept):
    typed, query = as_query(concept)
    assert query == parse_query(typed, lambda _: False, tagged=False).query


def test_no_suggestion_repeats_the_query_or_another(library):
    chance = random.Random(3)
    kinds = ["lanterns", "lantern glass", "glass", "brass hooks", "hook", "wick", "tallow"]
    library.add(paragraphs(*(", ".join(chance.sample(kinds, 3)) for _ in range(30)))).build()
    found = [text.removesuffix("s") for text in texts(library.suggest("lantern", "p"))]
    assert "lantern" not in found
    assert sum("glas" in text for text in found) == sum("hook" in text for text in found) == 1


def test_a_suggestion_names_the_collection_of_its_topic(planted):
    assert {each.collection for each in planted.suggest("yeast", "p")} == {planted.name}


def test_concepts_outside_every_region_are_not_offered(planted, monkeypatch):
    from xmlsearch.search.suggestions.published import published

    root = published(planted.snapshot)["c"].root
    homes = root.homes.copy()
    homes[root.knowledge.concepts.texts.tolist().index("crust")] = -1
    monkeypatch.setitem(vars(root), "homes", homes)
    assert "crust" not in texts(planted.suggest("yeast", "p"))
    assert "crust" in texts(planted.suggest("yeast", "p", use_regions=False))


def tangled(chance, depth=0):
    """Nested sections with inline markup, cut words and elements that have only attributes."""
    words = [concept for concepts in list(SUBJECTS.values())[:2] for concept in concepts]

    def phrase():
        one = chance.choice(words)
        return chance.choice([one, one, f"<i>{one}</i>", f"<b>{one[:3]}</b>{one[3:]}"])

    def child():
        if depth < 3 and chance.random() < 0.3:
            return f"<sec>{tangled(chance, depth + 1)}</sec>"
        if chance.random() < 0.2:
            return (
                f'<sec><mark a="{chance.choice(words)}"/><mark a="{chance.choice(words)}"/></sec>'
            )
        return f"<p>{', the '.join(phrase() for _ in range(chance.randint(1, 5)))}</p>"

    return "".join(child() for _ in range(chance.randint(1, 3)))


QUERIES = [
    *["", "bank", "otter loan", "otter OR vault", '"reed bed"', "bank -loan", "-silt", "wil*"],
    *["i:bank", "bank in-record:otter", "(otter OR loan) bank", "okafor", '"bank otter"~4'],
    *[
        '"bank',
        "(bank OR otter",
        "bank OR",
        "bank NOT",
        "bank in-record:",
        "OR bank",
        "bank -",
        "bank)",
    ],
]


@pytest.mark.parametrize("seed", range(3))
def test_every_count_is_the_total_of_the_search_it_leads_to(library, seed):
    chance, checked = random.Random(seed), 0
    names = list(SURNAMES.values())

    def file():
        records = (
            f"<note><surname>{chance.choice(names)}</surname>{tangled(chance)}</note>"
            for _ in range(12)
        )
        return f"<notes>{''.join(records)}</notes>"

    library.add({f"{at}.xml": file() for at in range(5)}, pieces_per_block=2).build()
    library.delete("1.xml")
    for query in QUERIES:
        for tag in ("", "p", "sec", "note", "surname", "i", "@a", "mark"):
            total = library.total(query, tag)
            for suggestion in library.suggest(query, tag):
                assert 0 < suggestion.count == library.total(suggestion.query, tag) < total
                checked += 1
    assert checked > 300


def test_few_hits_or_none_are_widened(planted):
    none = planted.widen("yeast rudder", "p")
    assert texts(none) & set(SUBJECTS["baking"])
    assert texts(none) & set(SUBJECTS["sailing"])
    few = "yeast crust oven dough"
    assert 0 < planted.total(few, "p") < 5
    assert planted.widen(few, "p")[0].query.startswith(f"({few}) OR ")
    for suggestion in none + planted.widen(few, "p"):
        assert suggestion.count == planted.total(suggestion.query, "p") > planted.total(few, "p")
    assert planted.widen("yeast", "p") == []


def test_a_word_too_rare_for_the_neighborhood_is_widened_from_its_hit(library):
    library.add({"a.xml": notes(), "b.xml": paragraphs("A banneton, for the sourdough.", "Salt.")})
    [wider] = library.build().widen("banneton", "p")
    assert (wider.query, wider.count) == ("banneton OR sourdough", library.total("sourdough", "p"))
    for typed in ("banneton ~", "banneton banneton", "banneton OR zebra", '"banneton'):
        [wider] = library.widen(typed, "p")
        assert wider.count == library.total(wider.query, "p")


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("sourd", ["sourdough"]),
        ("yeast RYE F", ['yeast "rye flour"', 'yeast RYE "flood plain"']),
        ('yeast "spring t', ['yeast "spring tide"']),
        ("p:kingf", ["p:kingfisher"]),
        ("keel -rudd", ["keel -rudder"]),
        ('"keel rudd', []),
        ("keel OR", []),
        ("", []),
    ],
)
def test_concepts_complete_the_last_words(planted, typed, expected):
    assert [found.query for found in complete_concepts(planted.snapshot, typed)] == expected


def test_a_stale_neighborhood_shows_nothing_of_deleted_text(library):
    library.add({"a.xml": notes(["river", "baking"]), "b.xml": notes(["money", "sailing"])}).build()
    assert texts(library.suggest("bank", "p")) & set(SUBJECTS["money"])
    assert complete_concepts(library.snapshot, "mortg")
    library.delete("b.xml")
    shown = library.suggest("bank", "p") + library.widen("bank zebra", "p")
    assert library.widen("loan") == []
    assert texts(shown) >= {"otter"}
    assert not {text for s in shown for text in (s.text, s.region)} & set(SUBJECTS["money"][1:])
    assert complete_concepts(library.snapshot, "mortg") == []
    assert complete_concepts(library.snapshot, "sourd")


def test_suggestions_outlast_a_merge_of_blocks(library):
    library.add(
        {"a.xml": notes(["river"]), "b.xml": notes(["baking"]), "c.xml": notes()}, 1
    ).build()
    library.delete("a.xml")
    before = library.suggest("yeast", "p")
    library.merge()
    assert library.suggest("yeast", "p") == before != []


def test_collections_share_the_suggestions(tmp_path):
    indexes = tuple(
        Library(tmp_path, name, record_tag="note").add(notes([name, "baking"], each)).build().index
        for name, each in [("river", 25), ("money", 80)]
    )
    found = texts(search(Snapshot(indexes), Request("bank", "p")).suggestions)
    assert len(found & set(SUBJECTS["river"])) >= 2 <= len(found & set(SUBJECTS["money"]))


def test_search_goes_on_without_a_readable_neighborhood(library):
    library.add(notes()).build()
    (library.folder / "0.sloc").write_bytes(b"")
    result = library.search("yeast", "p")
    assert (result.total > 0, result.suggestions) == (True, [])


def test_searching_does_not_import_scipy():
    code = "import sys, xmlsearch.search.suggestions, xmlsearch.exploring.completions;"
    code += "sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_root_that_kept_no_concept_of_its_leaves_suggests_nothing(library, monkeypatch):
    monkeypatch.setattr(planning, "LEAF_BYTES", 100)
    monkeypatch.setattr(planning, "SMALL_LEAF_BYTES", 10)
    # A leaf is small enough to keep a word that it has once, but the root is not.
    words = [f"{a}{b}lomar" for a in "bdf" for b in "aeiou"]
    files = {f"{end}.xml": paragraphs(*[word + end for word in words]) for end in "kpt"}
    library.add(files).build()
    assert not len(library.root.knowledge.concepts)
    assert library.total("", "p") == 45
    assert library.suggest("", "p") == []
