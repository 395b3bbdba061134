"""Unusual queries take memory in proportion to the text that they search."""

import random
import tracemalloc

from tests.shelf import Shelf
from xmlsearch.limits import MB


def total_and_peak(shelf, q):
    shelf.search(q.split()[0])  # for what only a first search works out
    tracemalloc.start()
    try:
        return shelf.search(q).total, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_wide_proximity_search_does_not_follow_each_common_word_to_the_rare_one(tmp_path):
    book = "<book>" + "<p>the sea the sky</p>" * 1000 + "<p>a whale</p></book>"
    shelf = Shelf(tmp_path, record_tag="book").add(book)
    total, peak = total_and_peak(shelf, '"the whale"~9999')
    assert total == 1
    assert peak < 5 * MB


def test_many_alternatives_take_a_few_bytes_for_each_word_in_each_element(tmp_path):
    rng, words = random.Random(0), [f"w{number}" for number in range(500)]
    records = (f"<e><p>{' '.join(rng.choices(words, k=8))}</p></e>" for _ in range(5000))
    shelf = Shelf(tmp_path).add(f"<r>{''.join(records)}</r>")
    q = " OR ".join(f"({a} {b})" for a, b in zip(words[::2], words[1::2], strict=True))
    total, peak = total_and_peak(shelf, q)
    assert total > 100
    assert peak < 7 * 500 * 10_000
