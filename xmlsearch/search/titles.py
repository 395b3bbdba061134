"""Context for a hit: its record's title, and the headings of the elements around it."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from xmlsearch.arrays import NO_INTS, Bools, Ints, distinct, firsts
from xmlsearch.documents.table import Flag
from xmlsearch.documents.tagpath import parse_tag_path
from xmlsearch.index import Block, Part
from xmlsearch.index.selection import Selection
from xmlsearch.search.records import all_records, record_among

_TITLE = "title|titel|titre|t[ií]tulo|titolo"
_IS_TITLE = re.compile(
    rf"(?:{_TITLE})(?![-_.]?(?:type|code|id$|number|lang|prefix|element[-_]?level))"
)
_IS_HEADING = re.compile(rf"(?!sub|alt).*(?:{_TITLE})|head|heading|h[1-6]|[uü]berschrift")
_NAME = "name|nom|nombre|nome"
_IS_OWN_NAME = re.compile(_NAME)
_IS_NAME = re.compile(f"@?(?:{_NAME}|(?:pref)?label|subject|headline|lemma|orth|caption)")
# Vocabularies that keep what a field is in an attribute.
_KEYED_TITLES = (
    "datafield[@tag='245']/subfield[@code='a']",
    "datafield[@tag='245']",
    "*[@k='name']/@v",
    "*[@name='title']",
    "*[@key='title']",
    "*[@name='name']",
)
_LONGEST = 160  # characters
_SHORT = 20  # words; an opening field this short serves as a title
_WITHIN = 2  # steps below a record where a name still is the record's


class Titles:
    """One block's titles and headings. `title_path` overrides the inference where it matches."""

    def __init__(self, part: Part, title_path: str) -> None:
        self._block = block = part.block
        self._titled = _lookup(*_find_titles(part, title_path))
        headed, headings = find_headings(block)
        self._heading = _lookup(headed, headings)
        # Most kinds of element never have a heading, and need no looking up.
        self._may_be_headed = frozenset(distinct(block.kind[headed]).tolist())
        self._text = lru_cache(maxsize=1024)(lambda node: _shortened(block, node))

    def context(self, chain: list[int]) -> tuple[str, list[str]]:
        """The title and the trail of the node at the end of this chain of ancestors."""
        block, kind = self._block, self._block.kind.data
        steps = chain if chain[-1] < block.elements else chain[:-1]
        record = record_among(block, steps)
        title, texts = self.title(record), []
        for node in steps:
            if kind[node] in self._may_be_headed and node != record:
                heading = self._heading(node)
                if heading >= 0 and heading not in chain:
                    texts.append(self._text(heading))
        if not texts:
            return title, []
        # The outermost heading often repeats the title, with dates added.
        repeat = texts[0] if texts[0].startswith((f"{title} ", f"{title},")) else ""
        return title, [text for text in dict.fromkeys(texts) if text not in ("", title, repeat)]

    def title(self, record: int) -> str:
        block, node = self._block, self._titled(record)
        if node >= 0:
            return self._text(node)
        if block.parent.data[record] < 0:
            return block.slot(record).name
        if block.flags.data[record] & Flag.TEXTLESS:
            named = map(block.attribute_value, block.attributes(record)[:1])
            return " ".join([block.path(record)[-1], *named])[:_LONGEST]
        return self._text(record)


def _shortened(block: Block, node: int) -> str:
    # Catalogues end a title with the mark that parts it from the next field.
    text = block.text(node, 8 * _LONGEST)
    text = text[:-2] if text.endswith((" /", " :", " ;", " =")) else text
    return text if len(text) <= _LONGEST else text[:_LONGEST].rsplit(" ", 1)[0] + "…"


def _lookup(keys: Ints, values: Ints) -> Callable[[int], int]:
    """Gives the first value listed for a key, or -1."""
    order = keys.argsort(kind="stable")
    order = order[firsts(keys[order])]
    ordered, found = keys[order].astype(np.int32).data, values[order].astype(np.int32).data

    def look_up(key: int) -> int:
        at = bisect_left(ordered, key)
        return int(found[at]) if at < len(ordered) and ordered[at] == key else -1

    return look_up


def _named(block: Block, test: Callable[[str], object]) -> Ints:
    """The nodes whose folded names pass the test, if they are text and not part of a sentence."""
    lists = [block.reader.array("tag", name) for name in block.kind_names[0] if test(name)]
    nodes = np.sort(np.concatenate([NO_INTS, *lists]))
    flags, length = block.flags[nodes], block.length[nodes]
    # A title wholly in italics has no text of its own, but neither has a statement of several.
    all_in_one_child = (flags & Flag.TEXTLESS == 0) & (
        block.length.take(nodes + 1, mode="clip") == length
    )
    is_text = (flags & Flag.OWN_TEXT != 0) | all_in_one_child | (nodes >= block.elements)
    return nodes[is_text & (flags & Flag.IN_RUNNING_TEXT == 0) & (length > 0)]


def _find_titles(part: Part, title_path: str) -> tuple[Ints, Ints]:
    """Records and their possible titles, the likeliest first."""
    pairs = list(_title_candidates(part, title_path))
    return np.concatenate([r for r, _ in pairs]), np.concatenate([t for _, t in pairs])


def _title_candidates(part: Part, title_path: str) -> Iterator[tuple[Ints, Ints]]:
    block = part.block
    names, name = block.kind_names
    depth = np.array(list(map(len, block.paths)))

    def with_records(nodes: Ints) -> tuple[Ints, Ints]:
        return block.records(nodes), nodes

    def below(record: Ints, nodes: Ints) -> Ints:
        steps: Ints = depth[block.kind[nodes]] - depth[block.kind[record]]
        return steps

    def keep(pair: tuple[Ints, Ints], chosen: Bools) -> tuple[Ints, Ints]:
        return pair[0][chosen], pair[1][chosen]

    for path in map(parse_tag_path, filter(None, [title_path, *_KEYED_TITLES])):
        if all(test.attribute in names for step in path for test in step.predicates):
            yield with_records(Selection(part, path).nodes())
    titles = record, nodes = with_records(_named(block, _IS_TITLE.search))
    own_name = name[block.kind[nodes]]
    is_plain = np.array([bool(_IS_TITLE.fullmatch(each.lstrip("@"))) for each in names])[own_name]
    yield keep(titles, is_plain & (below(record, nodes) == 1))
    # An article's `article-title` comes after its `journal-title`.
    pair, which = np.unique(name[block.kind[record]] * len(names) + own_name, return_inverse=True)
    is_own = [
        _names_its_record(*(names[at] for at in divmod(p, len(names)))) for p in pair.tolist()
    ]
    yield keep(titles, np.array(is_own, np.bool_)[which])
    # A person is known by their own name, and not by the title of their job.
    named = with_records(_named(block, _IS_OWN_NAME.fullmatch))
    yield keep(named, (block.flags[named[1]] & Flag.OWN_TEXT != 0) & (below(*named) == 1))
    yield keep(titles, nodes < block.elements)
    for test in _IS_HEADING.fullmatch, _IS_NAME.fullmatch:
        found = with_records(_named(block, test))
        for steps in range(1, _WITHIN + 1):
            yield keep(
                found, (below(*found) == steps) & ((found[1] < block.elements) | (steps == 1))
            )
    flags, parent, record = block.flags, block.parent, all_records(block)
    record = record[(record + 1 < block.elements) & (flags[record] & Flag.OWN_TEXT == 0)]
    opens = (parent[record + 1] == record) & (flags[record + 1] & Flag.OWN_TEXT != 0)
    yield keep((record, record + 1), opens & (block.length[record + 1] <= _SHORT))


def _names_its_record(record: str, title: str) -> bool:
    subject = _IS_TITLE.sub("", title).strip("-_.@")
    return len(subject) > 2 and subject in record


def find_headings(block: Block) -> tuple[Ints, Ints]:
    """Elements and their headings: a child, else one in an opening wrapper (`did/unittitle`)."""
    nodes = _named(block, lambda name: name[0] != "@" and _IS_HEADING.fullmatch(name))
    holder = block.parent[nodes].astype(np.int64)
    nodes, holder = nodes[holder >= 0], holder[holder >= 0]
    above = block.parent[holder].astype(np.int64)
    # A wrapper has no sibling headed in the same way; sections do.
    _, which, alike = np.unique(
        above << 20 | block.kind_names[1][block.kind[nodes]],
        return_inverse=True,
        return_counts=True,
    )
    wraps = (alike[which] == 1) & (above >= 0) & (holder - above <= 3)
    wraps &= block.ordinal[holder] == 1
    return np.concatenate([holder, above[wraps]]), np.concatenate([nodes, nodes[wraps]])
