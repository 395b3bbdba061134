"""What holds for any input. METIS ends the process on a bad graph, so finishing is a check too."""

import random

import pytest

from conceptemy import Context, Key, PathStats, Structure, Weights, group
from conceptemy.partition import MAX_PARTS, bisect, edge_weights, partition


def matrix(size, value):
    rows = [[1.0] * size for _ in range(size)]
    for i in range(size):
        for j in range(i):
            rows[i][j] = rows[j][i] = value(i, j)
    return rows


@pytest.mark.parametrize("sizes", [(16, 4), (12, 6, 2), (30, 1, 1), (5,), (1,) * 9])
def test_uneven_clusters_are_recovered_and_their_number_is_found(sizes):
    rng = random.Random(2)
    planted = [number for number, size in enumerate(sizes) for _ in range(size)]
    rng.shuffle(planted)
    similarity = matrix(
        len(planted),
        lambda i, j: rng.uniform(0.9, 1) if planted[i] == planted[j] else rng.uniform(0.5, 0.88),
    )
    expected = [[v for v, p in enumerate(planted) if p == n] for n in range(len(sizes))]
    assert partition(similarity, [1] * len(planted)) == sorted(expected)


def test_one_close_pair_does_not_chain_two_clusters():
    similarity = matrix(6, lambda i, j: 0.95 if i // 3 == j // 3 or (i, j) == (3, 2) else 0.7)
    assert partition(similarity, [1] * 6) == [[0, 1, 2], [3, 4, 5]]


def test_past_the_limit_the_largest_stay_apart():
    sizes = [1000 if vertex % 9 == 0 else 1 for vertex in range(90)]
    parts = partition(matrix(90, lambda i, j: 0.75), sizes)
    assert len(parts) == MAX_PARTS
    assert max(sum(sizes[vertex] == 1000 for vertex in part) for part in parts) == 1


def test_any_graph_is_cut_in_two_quietly(capfd):
    rng = random.Random(3)
    for _ in range(500):
        size, values = rng.randint(2, 14), rng.sample([0, 0, 1e-12, 0.3, 0.9, 1, 1.2], 2)
        similarity = matrix(size, lambda i, j, values=values: rng.choice(values))
        part = sorted(rng.sample(range(size), rng.randint(2, size)))
        left, right = bisect(part, edge_weights(similarity))
        assert left and right and sorted(left + right) == part
    assert capfd.readouterr() == ("", "")


def random_search(rng, tags, paths):
    def path():
        return tuple(rng.choices(tags, k=rng.randint(1, 7))) + ("@k",) * (rng.random() < 0.2)

    def stats():
        count = rng.choice([0, 1, 2, 50])
        shares = (rng.choice([0, count // 2, count]) for _ in range(6))
        return PathStats(count, *shares, values=rng.choice([None, {}, {"aa": 9, "bb": 7}]))

    hits = sorted({path() for _ in range(paths)})
    # Some paths are missing from the summary, and the counts need not agree with each other.
    summary = {p[:n]: stats() for p in hits for n in range(1, len(p) + 1) if rng.random() < 0.9}
    keyed = [Context(p, Key(0, "k"), value) for p in hits[::5] for value in ("", "x")]
    return [Context(p) for p in hits] + keyed, summary


def named_groups(contexts, summary, **options):
    structure = Structure(summary)
    groups = group(contexts, structure, **options)
    assert sorted(i for each in groups for i in each.members) == list(range(len(contexts)))
    assert all(each.members for each in groups)
    assert len({each.label for each in groups}) == len(groups)
    keys = {context.path: structure.key(context.path) for context in contexts}
    return [(each.label, {contexts[i] for i in each.members}) for each in groups], keys


@pytest.mark.parametrize("seed", range(6))
def test_each_context_is_in_one_group_with_its_own_label_whatever_the_order(seed):
    rng = random.Random(seed)
    for _ in range(25):
        tags = ["a", "b", "c1", "c2", "名", "e", "f", "g"][: rng.randint(1, 8)]
        contexts, summary = random_search(rng, tags, rng.choice([0, 1, 3, 12, 40, 200]))
        weights = rng.choice([Weights(), Weights(0, 1, 0), Weights(1e-9, 0, 1e9)])
        options = {"tagged": rng.random() < 0.5, "weights": weights}
        expected = named_groups(contexts, summary, **options)
        rng.shuffle(contexts)
        shuffled = dict(rng.sample(list(summary.items()), len(summary)))
        assert named_groups(contexts, shuffled, **options) == expected


def test_thousands_of_unlike_paths_give_a_bounded_number_of_groups():
    rng = random.Random(4)
    contexts, summary = random_search(rng, [f"t{n}x" for n in range(400)], 5000)
    plain = [context for context in contexts if context.key is None]
    groups, _ = named_groups(plain, summary, tagged=False)
    assert 1 < len(groups) <= MAX_PARTS + 1


def test_the_weights_reach_the_measure():
    contexts = [Context(("a", "b", "t")), Context(("b", "a", "t"))]
    counts = [
        len(group(contexts, Structure({}), tagged=True, weights=weights))
        for weights in (Weights(), Weights(0, 0, 1))
    ]
    assert counts == [2, 1]  # Common tags alone cannot see order.
