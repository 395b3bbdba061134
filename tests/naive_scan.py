"""What a search means, written plainly over Python objects, sharing no code with the engine.

A query is a nested tuple, and a tag is a list of (axis, name, attribute test) steps.
"""

import fnmatch
import re
from dataclasses import dataclass, field
from itertools import permutations

import Stemmer

LANGUAGES = {"en": Stemmer.Stemmer("english"), "de": Stemmer.Stemmer("german")}


@dataclass(eq=False)
class Node:
    name: str
    content: list = field(default_factory=list)  # texts and elements; an attribute's one value
    attributes: list = field(default_factory=list)
    is_container: bool = False
    parent: Node | None = None

    def __post_init__(self):
        for child in self.children + self.attributes:
            child.parent = self

    @property
    def children(self):
        return [item for item in self.content if isinstance(item, Node)]

    @property
    def is_attribute(self):
        return self.name.startswith("@")

    @property
    def has_own_text(self):
        texts = [item for item in self.content if isinstance(item, str)]
        return not self.is_attribute and any(map(str.strip, texts))

    @property
    def has_text(self):
        return self.has_own_text or any(child.has_text for child in self.children)

    def get(self, name):
        return next((a.content[0] for a in self.attributes if a.name == name), None)

    def chain(self):
        return [self, *(self.parent.chain() if self.parent else [])]

    def below(self):
        """Itself and every node in it, innermost first."""
        inner = [node for child in self.attributes + self.children for node in child.below()]
        return [*inner, self]

    def record(self):
        return next(n for n in self.chain() if n.parent is None or n.parent.is_container)

    def running_text(self):
        chain = self.chain()[: self.chain().index(self.record()) + 1]
        with_text = [node for node in chain if node.has_own_text]
        return with_text[-1] if with_text and not self.is_attribute else self

    def language(self):
        return next((n.get("@xml:lang") for n in self.chain() if n.get("@xml:lang")), "en")

    def xpath(self):
        above = self.parent.xpath() if self.parent else ""
        if self.is_attribute:
            return f"{above}/{self.name.replace('xml:', '')}"
        same = [n for n in self.parent.children if n.name == self.name] if self.parent else [self]
        return f"{above}/{self.name}[{same.index(self) + 1}]"

    def xml(self):
        attributes = "".join(f' {a.name[1:]}="{a.content[0]}"' for a in self.attributes)
        inner = "".join(item if isinstance(item, str) else item.xml() for item in self.content)
        return f"<{self.name}{attributes}>{inner}</{self.name}>"

    def text(self):
        return "".join(text for text, _ in flow(self)).replace("|", " ").replace("^", "")


def flow(node):
    """Texts with their owners; "^" stands for a tag, and "|" for the edge of a record."""
    previous = None
    for item in node.content:
        if isinstance(item, str):
            yield item, node
            continue
        edge = "|" if node.is_container else "^"
        yield (" " if previous and not node.has_own_text else "") + edge, node
        yield from flow(item)
        yield edge, node
        previous = item


@dataclass(frozen=True)
class Reading:
    spelling: str
    start: int
    end: int


class Passage:
    """The words of one record or one value, in both their readings."""

    def __init__(self, characters, owners):
        found = list(re.finditer(r"\w+", characters))
        self.owners = [owners[word.start()] for word in found]
        self.readings = [Reading(word[0], at, at + 1) for at, word in enumerate(found)]
        at = 0
        for chain in re.findall(r"\w+(?:\^+\w+)*", characters):
            pieces = re.split(r"\^+", chain)
            for a in range(len(pieces)):
                for b in range(a + 2, len(pieces) + 1):
                    if len(pieces) <= 5 or b - a == len(pieces):
                        self.readings.append(Reading("".join(pieces[a:b]), at + a, at + b))
            at += len(pieces)

    def holder(self, start, end):
        others = [owner.chain() for owner in self.owners[start:end]]
        return next(node for node in others[0] if all(node in chain for chain in others))

    def spans(self, query):
        kind, *arguments = query
        if kind == "phrase":
            spans = self.spans(("folded", arguments[0]))
            for word in arguments[1:]:
                following = self.spans(("folded", word))
                spans = [(a, d) for a, b in spans for c, d in following if b == c]
            return spans
        if kind == "near":
            slack, *words = arguments
            return [
                (a, d)
                for one, other in permutations(words)
                for a, b in self.spans(("folded", one))
                for c, d in self.spans(("folded", other))
                if 0 <= c - b <= slack
            ]
        return [(r.start, r.end) for r in self.readings if self._fits(r, kind, arguments[0])]

    def _fits(self, reading, kind, word):
        spelling = reading.spelling
        if kind == "exact":
            return spelling == word
        if kind == "wildcard":
            return fnmatch.fnmatchcase(fold(spelling), word)
        if kind == "fuzzy":
            return fold(spelling) in one_edit_from(word)
        if kind == "stemmed" and spelling.isalpha() and word.isalpha():
            stem = LANGUAGES[self.holder(reading.start, reading.end).language()].stemWord
            ours, theirs = ({fold(stem(w.lower())), stem(fold(w))} for w in (spelling, word))
            if ours & theirs:
                return True
        return fold(spelling) == fold(word)


def fold(word):
    return word.lower().replace("ä", "a")


def one_edit_from(word):
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    letters = ["", *"abcdefghijklmnopqrstuvwxyz0123456789"]
    swapped = {a + b[1::-1] + b[2:] for a, b in cuts}
    return swapped | {a + letter + b[n:] for a, b in cuts for letter in letters for n in (0, 1)}


def selects(tag, node):
    if tag is None:
        return True
    *before, (axis, name, test) = tag
    if name != node.name and (name != "*" or node.is_attribute):
        return False
    if test and node.get(test[0]) != test[1]:
        return False
    above = node.chain()[1:] if axis == "//" else node.chain()[1:2]
    return not before or any(selects(before, each) for each in above)


class Scan:
    def __init__(self, root):
        self.nodes = root.below()
        characters, owners = "", []
        for text, owner in flow(root):
            characters += text
            owners += [owner] * len(text)
        parts = re.finditer(r"[^|]+", characters)
        self.passages = [Passage(part[0], owners[part.start() :]) for part in parts]
        for node in self.nodes:
            if node.is_attribute:
                self.passages.append(Passage(node.content[0], [node] * len(node.content[0])))
        self._places = {}

    def places(self, leaf, tag):
        """Each occurrence: the smallest node that holds it, its words' owners, if in a value."""
        if leaf[0] == "scope":
            return [(hit, [hit], False) for hit in self.hits(leaf[2], leaf[1])]
        if leaf[0] == "range":
            values = [(node, value_of(node)) for node in self.nodes if selects(tag, node)]
            quantities = [(node, re.fullmatch(r"(\d+)\s*[^\d\s]{0,8}", v)) for node, v in values]
            numbers = [(node, int(found[1])) for node, found in quantities if found]
            return [(node, [node], False) for node, n in numbers if leaf[1] <= n <= leaf[2]]
        return [
            (passage.holder(a, b), passage.owners[a:b], passage.owners[a].is_attribute)
            for passage in self.passages
            for a, b in passage.spans(leaf)
        ]

    def has(self, node, leaf, tag, taken=()):
        key = repr((leaf, tag))
        if key not in self._places:
            self._places[key] = self.places(leaf, tag)
        for holder, owners, in_value in self._places[key]:
            if tag is None and node.is_container and holder is not node:
                continue
            inside = node in holder.chain() and not (in_value and node.has_text)
            if inside and not any(above in taken for owner in owners for above in owner.chain()):
                return True
        return False

    def satisfies(self, node, query, tag, has):
        kind, *arguments = query
        if kind in ("and", "or"):
            answers = [self.satisfies(node, inner, tag, has) for inner in arguments]
            return all(answers) if kind == "and" else any(answers)
        if kind == "not":

            def in_whole_text(leaf):
                wide = node.record() if leaf[0] == "scope" else node.running_text()
                return self.has(node if tag else wide, leaf, tag)

            return not self.satisfies(node, arguments[0], tag, in_whole_text)
        if kind == "in-record":
            record = node if node.is_container else node.record()
            return self.has(record, arguments[0], None)
        return has(query)

    def hits(self, query, tag):
        hits = []
        for node in self.nodes:
            if not selects(tag, node):
                continue
            taken = set(node.below()) & set(hits)
            found = []

            def has(leaf, node=node, taken=taken, found=found):
                found.append(self.has(node, leaf, tag, taken))
                return found[-1]

            if self.satisfies(node, query, tag, has) and (
                tag or not node.is_container or any(found)
            ):
                hits.append(node)
        return hits


def value_of(node):
    if node.is_attribute:
        return node.content[0]
    if node.has_text:
        return node.text().strip()
    return " ".join(each.content[0] for each in node.below() if each.is_attribute)
