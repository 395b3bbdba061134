"""How far eight suggestions raise mean average precision, with regions on and off.

    python benchmarks/sloc_suggestions.py FOLDER [FOLDER ...]

A folder has documents.xml, with a <doc> for each text, and queries.json, a list of {"query",
"relevant"} that counts documents from 1. Ranking is BM25, done here alike for every method, so
only the choice of terms is compared. "pick" adds the one most helpful suggestion to the query,
as a reader would; "all" adds the eight together. The peers are RM3 and significant terms (JLH).
"""

import argparse
import json
import re
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import Stemmer
from lxml import etree
from sloc_site import run, scratch_site
from whoosh.lang.stopwords import stoplists

SHOWN = 8
STEMMER = Stemmer.Stemmer("english")


def content_words(text: str) -> list[str]:
    return [word for word in re.findall("[a-z]{3,}", text.lower()) if word not in stoplists["en"]]


def terms(text: str) -> list[str]:
    return STEMMER.stemWords(content_words(text))


class Ranker:
    def __init__(self, texts: list[str]) -> None:
        self.bags = [Counter(terms(text)) for text in texts]
        lengths = np.array([bag.total() for bag in self.bags])
        self.damping = 1.2 * (0.25 + 0.75 * lengths / lengths.mean())
        self.postings: dict[str, dict[int, int]] = defaultdict(dict)
        for number, bag in enumerate(self.bags):
            for term, count in bag.items():
                self.postings[term][number] = count

    def share(self, term: str) -> float:
        return len(self.postings[term]) / len(self.bags)

    def scores(self, text: list[str]) -> np.ndarray:
        """BM25, averaged over the terms that occur anywhere."""
        total, known = np.zeros(len(self.bags)), [term for term in text if self.postings[term]]
        for term in known:
            holders, counts = map(np.array, zip(*self.postings[term].items(), strict=True))
            rarity = np.log((len(self.bags) + 1) / (len(holders) + 0.5))
            total[holders] += rarity * 2.2 * counts / (counts + self.damping[holders])
        return total / max(len(known), 1)

    def peers(self, query: list[str]) -> dict[str, list[list[str]]]:
        scores = self.scores(query)
        best, model = np.argsort(-scores)[:30], Counter[str]()
        for number in best[:10]:
            for term, count in self.bags[number].items():
                if self.share(term) < 0.1:
                    model[term] += scores[number] * count / self.bags[number].total()
        held = Counter(term for number in best for term in self.bags[number])
        lifts = {term: (n / 30 / self.share(term), n / 30) for term, n in held.items() if n >= 3}
        significance = {term: lift * (here - here / lift) for term, (lift, here) in lifts.items()}
        return {
            name: [[t] for t in sorted(worth, key=worth.get, reverse=True) if t not in query][
                :SHOWN
            ]
            for name, worth in (("RM3", model), ("JLH", significance))
        }

    def judge(self, query: list[str], relevant: list[int], offered: list[list[str]]) -> list[float]:
        def average_precision(scores: np.ndarray) -> float:
            ranks = np.sort(np.argsort(np.argsort(-scores, kind="stable"))[np.array(relevant) - 1])
            return float(np.mean((np.arange(len(ranks)) + 1) / (ranks + 1)))

        plain = self.scores(query)
        additions = [self.scores(text) for text in offered if text] or [plain * 0]
        pick = max(average_precision(4 * plain + addition) for addition in additions)
        return [pick, average_precision(2 * plain + np.mean(additions, axis=0))]


def measure(folder: Path) -> None:
    from xmlsearch.catalog import unrestricted_snapshot
    from xmlsearch.search import Request, Search
    from xmlsearch.search.suggestions import suggest

    run("ingest", folder.name, folder / "documents.xml")
    run("neighborhood", folder.name)
    snapshot = unrestricted_snapshot([folder.name])
    ranker = Ranker([doc.text or "" for doc in etree.parse(folder / "documents.xml").getroot()])
    results, seconds = defaultdict(list), []
    for task in json.loads((folder / "queries.json").read_text()):
        query, typed = (
            terms(task["query"]),
            " OR ".join(dict.fromkeys(content_words(task["query"]))),
        )
        offers = {"none": [], **ranker.peers(query)}
        for name, use_regions in (("sLoc, regions off", False), ("sLoc", True)):
            found = Search(snapshot, Request(typed, "doc"))
            began = time.perf_counter()
            shown = suggest(found.hits, typed, found.parsed, use_regions=use_regions)
            took = time.perf_counter() - began
            offers[name] = [terms(suggestion.text) for suggestion in shown]
        seconds.append(took)
        for name, offered in offers.items():
            results[name].append(ranker.judge(query, task["relevant"], offered))
    means = {name: np.mean(rows, axis=0) for name, rows in results.items()}
    peer_gain = np.maximum(means["RM3"], means["JLH"]) - means["none"]
    print(f"{folder.name}: {len(seconds)} queries, median {np.median(seconds) * 1000:.1f} ms")
    for name, (pick, together) in means.items():
        times = (means[name] - means["none"]) / peer_gain
        print(
            f"  {name:18} pick {pick:.3f} ({times[0]:.2f}x)  all {together:.3f} ({times[1]:.2f}x)"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    folders = parser.parse_args().folders
    with scratch_site():
        for each in folders:
            measure(each)
