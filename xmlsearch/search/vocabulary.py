"""The tags and words that a snapshot has."""

from collections import Counter

from xmlsearch.documents.tagpath import ANY, Step, TagPath, quoted
from xmlsearch.index import Part, Snapshot
from xmlsearch.index.selection import select
from xmlsearch.index.summary import summary
from xmlsearch.index.terms import folded_and_spelling, forms, similar
from xmlsearch.query.tree import Wildcard
from xmlsearch.text.markers import without_markers


def tag_counts(snapshot: Snapshot) -> Counter[str]:
    """How many elements and attributes have each name, as the files spell it."""
    return snapshot.derived(_count_tags)


def _count_tags(snapshot: Snapshot) -> Counter[str]:
    counts = Counter[str]()
    for path, stats in summary(snapshot).items():
        counts[path[-1]] += stats.count
    return counts


def has_tags(snapshot: Snapshot, path: TagPath) -> bool:
    """Whether each name in the path is the name of something."""

    def exists(name: str) -> bool:
        likely = (part for part in snapshot.parts if name in part.block.kind_names[0])
        return any(part.derived(_has_name, name) for part in likely)

    return all(step.name.endswith(ANY) or exists(step.name) for step in path)


def _has_name(part: Part, name: str) -> bool:
    return len(select(part, (Step(name, anywhere_below=True),)).nodes()) > 0


def tags_with_value(snapshot: Snapshot, value: str) -> list[str]:
    """Tag paths such as `datafield[@tag='650']`, the commonest first."""
    counts = Counter[str]()
    for part in snapshot.parts:
        attributes = part.live(part.block.reader.array("value", without_markers(value)))
        for kind, count in Counter(part.block.kind[attributes].tolist()).items():
            *_, element, attribute = part.block.paths[kind]
            counts[f"{element}[{attribute}={quoted(value)}]"] += count
    return [tag for tag, _ in counts.most_common()]


def likely_spellings(snapshot: Snapshot, folded: str) -> list[str]:
    """Other words that look like this one, nearest and commonest first. Some may be masked."""
    from rapidfuzz.distance import OSA

    counts, edits = Counter[str](), 1 if len(folded) < 6 else 2
    for part in snapshot.parts:
        block, keywords = part.block, part.block.reader.keywords
        # Comparing with every word takes twenty times as long as with those that share an end.
        numbers = set(similar(block, folded, edits, prefix=folded[:1]))
        if len(folded) > 3:
            numbers.update(map(int, forms(block, Wildcard("*" + folded[2:])).own))
        for number in numbers:
            word = folded_and_spelling(keywords.term(number))[0]
            if 0 < OSA.distance(word, folded) <= edits:
                counts[word] += len(keywords.packed(number))
    return sorted(counts, key=lambda word: (OSA.distance(word, folded), -counts[word], word))
