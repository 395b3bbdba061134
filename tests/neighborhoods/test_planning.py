import random

from xmlsearch.limits import MB
from xmlsearch.neighborhoods.planning import FAN_OUT, LEAF_BYTES, plan_above, plan_leaves


def tree(pieces, earlier=(), salt=""):
    leaves = plan_leaves(salt, pieces, earlier)
    return leaves + plan_above(salt, leaves, earlier)


def new_levels(before, after):
    return [plan.level for plan in after if plan not in before]


PIECES = {f"p{number}": 3 * MB for number in range(600)}


def test_a_change_renews_one_node_at_each_level():
    before = tree(PIECES)
    assert before[-1].level == 3
    assert tree(PIECES, before) == before
    assert new_levels(before, tree(PIECES | {"new": MB}, before)) == [0, 1, 2, 3]
    without = {name: size for name, size in PIECES.items() if name != "p7"}
    assert len(new_levels(before, tree(without, before))) <= 6


def test_small_files_added_one_by_one_share_a_leaf():
    pieces, plans = {}, []
    for number in range(40):
        pieces[f"p{number}"] = 1000
        plans = tree(pieces, plans)
    assert [len(plan.members) for plan in plans] == [40, 1]


def test_other_settings_renew_every_node():
    before = tree(PIECES)
    assert not {plan.key for plan in tree(PIECES, before, "de")} & {plan.key for plan in before}


def test_every_piece_stays_under_the_root_exactly_once():
    chance, pieces, plans = random.Random(0), {}, []
    for step in range(60):
        for name in chance.sample(sorted(pieces), min(len(pieces), chance.randint(0, 3))):
            del pieces[name]
        pieces |= {f"{step}.{at}": chance.choice([900, MB, 7 * MB]) for at in range(8)}
        plans = tree(pieces, plans)
        by_key, below = {plan.key: plan for plan in plans}, [plans[-1].key]
        while below[0] in by_key:
            below = [member for key in below for member in by_key[key].members]
        assert sorted(below) == sorted(pieces)
        assert all(len(p.members) <= FAN_OUT if p.level else p.size <= LEAF_BYTES for p in plans)
