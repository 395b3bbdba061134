import random
from itertools import combinations

import pytest

from conceptemy import Weights
from conceptemy.similarity import paper_similarity, similarities


def test_a_worked_example():
    # Subsequence and common tags: 3 at mean distance 13/6. Substring: 2 at mean distance 3/2.
    expected = ((3 + 1) * 3 / (13 / 6) + 2 * 2 / 1.5) / (3 + 4)
    x, y = ["name", "book", "author"], ["name", "book", "works", "author"]
    assert paper_similarity(x, y) == pytest.approx(expected)


def by_definition(x, y):
    """The three terms, by trying every way to pair positions."""

    def term(pairings):
        best = max(pairings, key=lambda p: (len(p), -sum(map(sum, p))))
        return len(best) / (sum(map(sum, best)) / (2 * len(best)) + 1) if best else 0

    subsequences = [
        list(zip(ours, theirs, strict=True))
        for size in range(min(len(x), len(y)) + 1)
        for ours in combinations(range(len(x)), size)
        for theirs in combinations(range(len(y)), size)
        if [x[i] for i in ours] == [y[j] for j in theirs]
    ]
    substrings = [
        p for p in subsequences if p == [(p[0][0] + n, p[0][1] + n) for n in range(len(p))]
    ]
    common = [(x.index(tag), y.index(tag)) for tag in set(x) & set(y)]
    return [term(each) / (len(x) + len(y)) for each in (subsequences, substrings, [common])]


def test_each_weight_gives_its_term_of_the_definition():
    rng = random.Random(1)
    for _ in range(300):
        x, y = (rng.choices("abcd", k=rng.randint(1, 5)) for _ in range(2))
        alone = [Weights(1, 0, 0), Weights(0, 1, 0), Weights(0, 0, 1)]
        assert [paper_similarity(x, y, w) for w in alone] == pytest.approx(by_definition(x, y))


def test_a_difference_counts_for_more_near_the_hit():
    same, far, middle, near = similarities(["tabc", "tabx", "taxc", "txbc"], Weights())[0]
    assert 1 == same > far > middle > near > 0


@pytest.mark.parametrize("weights", [(0, 0, 0), (3, -1, 1), (float("nan"), 1, 1), (1e999, 1, 1)])
def test_senseless_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weights"):
        Weights(*weights)
