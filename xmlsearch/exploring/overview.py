"""What each collection holds, and searches that show it off, worked out from its own data."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from itertools import islice

import numpy as np
import regex

from conceptemy import Path
from xmlsearch.exploring.structure import Tree
from xmlsearch.index import Block, CollectionIndex, Part, Snapshot
from xmlsearch.index.terms import spellings_of
from xmlsearch.search.evaluation import Search
from xmlsearch.search.records import all_records
from xmlsearch.search.request import Request
from xmlsearch.text.folding import fold

# Short words are mostly grammar. Without spaces, a whole short run of one script passes for a word.
_WORD = regex.compile(
    r"(?<!\p{Han})\p{Han}{2,6}(?!\p{Han})"
    r"|(?<![\p{Katakana}ー])[\p{Katakana}ー]{3,12}(?![\p{Katakana}ー])"
    r"|\b[\p{L}--[\p{Han}\p{Hiragana}\p{Katakana}]][\p{L}\p{M}]{4,19}\b",
    regex.VERSION1,
)
_READABLE = regex.compile(r"[\p{L}\p{M}\p{P}--/]+", regex.VERSION1)
_FIELD_WORDS = 25  # the most that a field has on average; more is prose
_SAMPLES = 150
_MANY = 20  # texts or uses, from which a pattern can be told
_EXAMPLES = 3
_TAGS = 6


@dataclass
class Example:
    q: str
    tag: str
    count: int


@dataclass
class Overview:
    name: str
    title: str
    rebuilding: bool  # it cannot be searched until its reindex ends
    files: int
    records: int
    paths: int
    tags: list[str]  # those that hold most of the text
    examples: list[Example]


def overviews(snapshot: Snapshot) -> list[Overview]:
    return snapshot.derived(_overviews)


def _overviews(snapshot: Snapshot) -> list[Overview]:
    return [_overview(collection) for collection in snapshot.collections]


@lru_cache(maxsize=256)  # a change to one collection leaves the others as they were
def _overview(collection: CollectionIndex) -> Overview:
    alone = Snapshot((collection,))
    tree = Tree(alone)
    files = {
        slot.name
        for part in alone.parts
        for slot, is_live in zip(part.block.slots, part.live_slots.tolist(), strict=True)
        if is_live
    }
    tags = _main_tags(tree)
    examples: list[Example] = []
    for q, tag in _ideas(alone, tree, tags):
        is_new = not any(tag == seen.tag or (q and fold(q) == fold(seen.q)) for seen in examples)
        if is_new and (count := Search(alone, Request(q, tag)).total) > bool(q):
            examples.append(Example(q, tag, count))
        if len(examples) == _EXAMPLES:
            break
    records = sum(map(_count_records, alone.parts))
    return Overview(
        collection.name,
        collection.title,
        collection.rebuilding,
        len(files),
        records,
        len(tree.stats),
        tags,
        examples,
    )


def _count_records(part: Part) -> int:
    block, records = part.block, all_records(part.block)
    return len(part.live(records[block.kind_visible[block.kind[records]]]))


def _fields(tree: Tree) -> list[Path]:
    """Paths of elements with text that are no mere markup in a sentence; else of attributes."""
    paths = [path for path, at in tree.stats.items() if at.with_text and 2 * at.inline <= at.count]
    return paths or [path for path in tree.stats if path[-1].startswith("@")]


def _main_tags(tree: Tree) -> list[str]:
    """Addresses, numbers and identifiers are many words to the index, but few to a reader."""
    paths: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(_fields(tree), key=lambda path: -tree.stats[path].words):
        paths[path[-1]].append(path)

    def words(tag: str) -> int:
        return sum(tree.stats[path].words for path in paths[tag])

    def readable_words(tag: str) -> float:
        pieces = " ".join(tree.texts(paths[tag][0], 20, 200)).split()
        return words(tag) * sum(map(bool, map(_READABLE.fullmatch, pieces))) / (len(pieces) + 1)

    likely = sorted(paths, key=words, reverse=True)[: 4 * _TAGS]
    return sorted(likely, key=readable_words, reverse=True)[:_TAGS]


def _ideas(snapshot: Snapshot, tree: Tree, tags: list[str]) -> Iterator[tuple[str, str]]:
    """A tag with several meanings, a topic with no tag, the main tags, and at last any tag."""
    senses: dict[str, dict[Path, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for path in sorted(_fields(tree), key=lambda path: -tree.stats[path].count):
        senses[path[-1]][path[-2:]].append(path)

    def ambiguity(tag: str) -> float:
        stats = [[tree.stats[path] for path in paths] for paths in senses[tag].values()]
        sizes = [sum(each.count for each in sense) for sense in stats]
        length = sum(each.words for sense in stats for each in sense) / sum(sizes)
        is_field = 1 <= length <= _FIELD_WORDS
        return is_field * sum(math.log(size) for size in sorted(sizes, reverse=True)[1:6])

    def samples(paths: list[Path]) -> list[str]:
        """More from the paths that hold more of the text."""
        total = max(sum(tree.stats[path].words for path in paths), 1)
        shares = ((path, _SAMPLES * tree.stats[path].words // total) for path in paths)
        return [text for path, share in shares if share for text in tree.texts(path, share, 800)]

    def everywhere(*names: str) -> list[list[str]]:
        return [
            samples([path for name in names for each in senses[name].values() for path in each])
        ]

    ambiguous = (
        (word, tag)
        for tag in sorted(filter(ambiguity, senses), key=ambiguity, reverse=True)[:4]
        for word in _telling_word(snapshot, list(map(samples, list(senses[tag].values())[:6])))
    )
    yield from islice(ambiguous, 1)
    yield from ((word, "") for word in _telling_word(snapshot, everywhere(*tags)))
    yield from ambiguous
    yield from ((word, tag) for tag in tags for word in _telling_word(snapshot, everywhere(tag)))
    yield from (("", tag) for tag in [*tags, *(path[-1] for path in tree.children.get((), []))])


def _telling_word(snapshot: Snapshot, senses: list[list[str]]) -> list[str]:
    """The word, if any, that the samples of most senses share and the rest has least of."""
    in_texts, in_senses, weight = Counter[str](), Counter[str](), Counter[str]()
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    formulas: set[str] = set()
    for texts in senses:
        in_sense = Counter[str]()
        for text, repeats in Counter(texts).items():
            found, in_text = list(_WORD.finditer(text)), set[str]()
            # The last word of a long sample may have been cut.
            for word in found[:-1] if len(text) > 300 else found:
                spellings[folded := fold(word[0])][word[0]] += 1
                # Length, a capital inside a sentence and repetition are signs of a name or a term.
                is_name = word[0].istitle() and text[: word.start()].rstrip()[-1:].isalnum()
                weight[folded] += min(len(word[0]), 9) + 3 * is_name
                in_text.add(folded)
            in_texts.update(in_text)
            in_sense.update(dict.fromkeys(in_text, repeats))
        in_senses.update(in_sense.keys())
        if len(texts) >= _MANY:  # what most of them say, as labels say "Figure", is no find
            formulas.update(word for word, count in in_sense.items() if 2 * count > len(texts))
    shared = (
        word
        for word, _ in weight.most_common()
        if in_senses[word] >= min(len(senses), 2) and word not in formulas
    )
    blocks = [part.block for part in snapshot.parts[:4]]
    size = sum(block.stream.size for block in blocks)

    def merit(word: str) -> float:
        uses = sum(block.reader.keywords.count(spellings_of(block, word)) for block in blocks)
        rarity = math.log(1 + size / max(uses, in_texts[word]))
        is_commonplace = uses > max(size / 2000, 50)
        support = in_senses[word] * math.log(min(in_texts[word], 8) + 0.1) ** 2
        return support * rarity * weight[word] / in_texts[word] / (4 if is_commonplace else 1)

    likely = nlargest(40, islice(shared, 150), key=merit)
    best = nlargest(1, likely, key=lambda word: merit(word) * _clustering(blocks, word))
    return [spellings[word].most_common(1)[0][0] for word in best]


def _clustering(blocks: list[Block], word: str) -> float:
    """A subject comes in bursts, where a word like "should" is spread evenly. At least 1."""
    places = (
        block.reader.keywords.values(np.array(spellings_of(block, word), np.int64))
        for block in blocks
    )
    gaps = np.sort(np.concatenate([np.diff(np.sort(each)) for each in places]))
    if len(gaps) < _MANY:
        return 1
    even = sum(block.stream.size for block in blocks) / len(gaps)
    return 1 + math.log(max(even / max(int(gaps[len(gaps) // 2]), 1), 1))
