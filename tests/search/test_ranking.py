import math
import random

import pytest

from tests.shelf import Shelf


def order(shelf, q, tag=""):
    return [hit.snippet for hit in shelf.hits(q, tag)]


def test_scores_are_bm25_whatever_the_blocks(tmp_path):
    rng = random.Random(1)
    texts = [rng.choices(["oak", "elm", "ash", "fir"], [1, 2, 8, 8], k=3 + n) for n in range(30)]
    files = {f"{n}.xml": f"<p>{' '.join(words)}</p>" for n, words in enumerate(texts)}
    average = sum(map(len, texts)) / len(texts)

    def bm25(words, term):
        having = sum(term in text for text in texts)
        idf, tf = math.log(1 + (len(texts) - having + 0.5) / (having + 0.5)), words.count(term)
        return idf * tf * 2.2 / (tf + 1.2 * (0.25 + 0.75 * len(words) / average))

    hits = Shelf(tmp_path).add(files, pieces_per_block=7).hits("oak OR elm", "p")
    expected = [sum(bm25(texts[int(h.document[:-4])], t) for t in ("oak", "elm")) for h in hits]
    assert [hit.score for hit in hits] == pytest.approx(expected, abs=1e-3)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_exact_forms_then_inflections_then_attributes(tmp_path):
    xml = '<d><p k="boat">boats boats</p><p>one boat among a good many other words</p></d>'
    assert order(Shelf(tmp_path).add(xml), "boat") == [
        "one boat among a good many other words",
        "boats boats",
        "boat",
    ]


def test_tight_matches_come_first(tmp_path):
    shelf = Shelf(tmp_path).add("<d><p>red a b c d kite</p><p>a b red kite c d</p></d>")
    assert order(shelf, "red kite", "p")[0] == "a b red kite c d"


def test_words_that_only_share_a_container_come_last_and_are_flagged(tmp_path):
    filler = "<p>filler words</p>" * 150
    files = {
        "far.xml": f"<d><h>red red red</h>{filler}<p>kite kite kite</p></d>",
        "near.xml": f"<d><h>x</h>{filler}<p>red</p><p>kites</p>{filler}</d>",
    }
    hits = Shelf(tmp_path).add(files).hits("red kite")
    assert [(h.document, h.far_apart) for h in hits] == [("near.xml", False), ("far.xml", True)]


def test_pages_join_up(tmp_path):
    shelf = Shelf(tmp_path).add("<d><h/>" + "".join(f"<p>oak {n}</p>" for n in range(25)) + "</d>")
    pages = [shelf.search("oak", offset=at, limit=10).hits for at in (0, 10, 20, 30)]
    assert [hit.snippet for page in pages for hit in page] == [f"oak {n}" for n in range(25)]
