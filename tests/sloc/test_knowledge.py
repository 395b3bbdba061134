import random
from collections import Counter
from dataclasses import replace
from math import log

import numpy as np
import pytest
from pytest import approx

from sloc import cooccurrence, storage
from sloc.cooccurrence import UNBOUNDED, from_text, merge
from sloc.extraction import extract
from sloc.neighborhood import Neighborhood
from sloc.topics import counterpart
from tests.sloc.library import Library
from tests.sloc.texts import SUBJECTS, notes, paragraphs

WORDS = ["oak", "elm", "ash", "yew", "fir", "birch", "larch", "rowan"]


def knowledge(folder, name, texts, bounds=UNBOUNDED):
    library = Library(folder, name, record_tag="note").add(paragraphs(*texts))
    return from_text(extract(library.stream(), keep_all=True), bounds)


def arcs(base):
    texts = base.concepts.texts.tolist()
    triples = zip(*(column.tolist() for column in base.graph()[1:]), strict=True)
    return {(texts[source], texts[target]): weight for source, target, weight in triples}


def random_texts(seed, count):
    chance = random.Random(seed)
    return [", ".join(chance.choices(WORDS, k=chance.randint(1, 6))) for _ in range(count)]


def test_weights_are_asymmetric_and_as_worked_by_hand(tmp_path):
    found = arcs(knowledge(tmp_path, "c", ["oak, oak, elm", "oak", "salt road, elm", "yew"]))
    # N = 4. oak: 3 times in 2 units. elm: twice in 2 units. They share one unit.
    assert found["oak", "elm"] == approx(log(4) / (3 * log(2)) * 0.5)
    assert found["elm", "oak"] == approx(log(4) / (2 * log(2)) * 0.5)
    assert found["salt road", "elm"] == approx(log(8) / log(8) * 0.5)
    assert found["elm", "salt road"] == approx(log(4) / (2 * log(2)) * 1)
    assert ("oak", "yew") not in found


@pytest.mark.parametrize("seed", range(3))
def test_weights_agree_with_the_formula_written_out(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(cooccurrence, "_PRODUCTS_AT_ONCE", 50)
    texts = random_texts(seed, 25)
    units, expected = [Counter(text.split(", ")) for text in texts], {}
    for j in WORDS:
        for k in set(WORDS) - {j}:
            both = [unit for unit in units if unit[j] and unit[k]]
            df_j, df_k = (sum(word in unit for unit in units) for word in (j, k))
            if both:
                together = sum(min(unit[j], unit[k]) for unit in both) * log(25 / len(both))
                alone = sum(unit[j] for unit in units) * log(25 / df_j)
                expected[j, k] = together / alone * log(25 / df_k) / log(25)
    assert arcs(knowledge(tmp_path, "c", texts)) == approx(expected, rel=1e-5)


def test_merged_leaves_equal_one_base_of_all_the_text(tmp_path):
    texts = random_texts(7, 60)
    leaves = [knowledge(tmp_path, f"c{at}", texts[at : at + 20]) for at in (0, 20, 40)]
    assert arcs(merge(leaves, UNBOUNDED)) == approx(arcs(knowledge(tmp_path, "all", texts)))


def test_bounds_keep_the_strongest_arcs(tmp_path):
    texts = random_texts(2, 30)
    every = arcs(knowledge(tmp_path, "all", texts))
    kept = arcs(knowledge(tmp_path, "few", texts, replace(UNBOUNDED, arcs_per_concept=2)))
    for word in WORDS:
        strongest = sorted(weight for (j, _), weight in every.items() if j == word)[-2:]
        assert sorted(weight for (j, _), weight in kept.items() if j == word) == strongest


def test_a_rare_concept_may_keep_fewer_arcs(tmp_path):
    texts = ["oak, elm, ash, yew, fir", "oak, elm", "oak, ash", "oak", "birch", "larch"]
    kept = arcs(knowledge(tmp_path, "c", texts, replace(UNBOUNDED, arcs_per_unit=0.75)))
    assert Counter(source for source, _ in kept) == {
        "oak": 3,
        "elm": 2,
        "ash": 2,
        "yew": 1,
        "fir": 1,
    }


def regions(node):
    texts = node.knowledge.concepts.texts
    return [{texts[row] for row in node.region(at)} for at in range(node.region_count)]


def test_regions_keep_to_the_planted_subjects(planted):
    found = regions(planted.root)
    for subject in ("baking", "sailing"):
        holding = [region for region in found if region & set(SUBJECTS[subject])]
        assert holding
        others = {c for name, concepts in SUBJECTS.items() if name != subject for c in concepts}
        assert not any(region & others for region in holding)
    assert list(map(len, found)) == sorted(map(len, found), reverse=True)


def test_a_region_finds_its_counterpart_elsewhere(planted, tmp_path):
    other = (
        Library(tmp_path, record_tag="note").add(notes(["baking", "river"], seed=5)).build().root
    )
    texts, node = planted.root.knowledge.concepts.texts.tolist(), planted.root
    baking, sailing = (node.region(node.homes[texts.index(word)]) for word in ("yeast", "keel"))
    assert regions(other)[counterpart(node, baking, other).region] & set(SUBJECTS["baking"])
    assert counterpart(node, sailing, other) is None


@pytest.mark.parametrize("only_mapped", [None, ["homes"]])
def test_a_neighborhood_is_read_back_whole(planted, tmp_path, only_mapped):
    storage.save(tmp_path / "n", planted.root, only_mapped=only_mapped)
    loaded = storage.load(tmp_path / "n", Neighborhood)
    assert arcs(loaded.knowledge) == arcs(planted.root.knowledge)
    assert (regions(loaded), loaded.report) == (regions(planted.root), planted.root.report)
    assert np.array_equal(loaded.homes, planted.root.homes)
    assert not loaded.homes.flags.owndata
    assert np.array_equal(loaded.knowledge.concepts.keys, planted.root.knowledge.concepts.keys)


@pytest.mark.parametrize("kept", [0, 10, -8])
def test_a_file_cut_short_is_unreadable(planted, tmp_path, kept):
    storage.save(path := tmp_path / "n", planted.root)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(storage.Unreadable):
        storage.load(path, Neighborhood)
