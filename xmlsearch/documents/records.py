"""Decides what the records of a file are.

A file's *containers* are the elements that hold its records. Every other child of a container is a
record, and a file with no container is one record.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice
from statistics import median

from lxml import etree

from xmlsearch.documents.names import CONTAINER, Element, local_name
from xmlsearch.documents.tagpath import as_xpath, parse_tag_path

# lxml's tags on the way from the root, which is left out, to a container.
type Route = tuple[str, ...]

_SAMPLE = 100  # children looked at
_LONG_LIST = 50  # entries that make a list whatever surrounds them
_LARGEST_ENTRY = 300  # elements; beside a header, anything larger is a chapter
_PARAGRAPH = 100  # characters
_BULK = 0.8  # the entries' share of the text
_NAMED_BULK = 0.4
_DEEPEST_LIST = 4  # steps from the root to an entry
_ENTRY_NAMES = (
    "record entry item row page result product person placemark outline tu trans-unit TEI"
)
_PARTS_OF_A_TEXT = {"p", "para", "l", "lg", "div", "sec", "section", "sectpr", "chapter", "g"}
_ENTRY_TAGS = [f"{{*}}{form}" for name in _ENTRY_NAMES.split() for form in (name, name.title())]


def infer_routes(root: Element) -> list[Route]:
    """The way to the list that makes up the file, if it is one."""
    return _by_shape(root) or _by_name(root)


def _by_shape(root: Element) -> list[Route]:
    element, fewest = root, 2.0
    route: Route = ()
    while (children := _children(element)) and not _has_text(element):
        entries = _entries(element, children)
        if len(entries) >= fewest:
            return [route, *((*route, tag) for tag in _inner_lists(element, entries))]
        wrapper = max(children, key=len)
        if len(children) > 1:
            # Beside a header, only a very long list that is nearly everything is the file's point.
            if route or len(wrapper) < _SAMPLE or _size([wrapper]) < _BULK * _size(children):
                break
            fewest = _SAMPLE * _BULK
        element, route = wrapper, (*route, str(wrapper.tag))
    return []


def _by_name(root: Element) -> list[Route]:
    """Entries that are called so count even when they are few, or deep in an envelope."""
    tried = set()
    for entry in islice(root.iterdescendants(*_ENTRY_TAGS), _SAMPLE):
        above = list(islice(entry.iterancestors(), _DEEPEST_LIST + 1))
        if len(above) > _DEEPEST_LIST:
            continue
        route = tuple(str(step.tag) for step in above)[-2::-1]
        if (route, entry.tag) not in tried and _is_data(entry):
            tried.add((route, entry.tag))
            lists = _follow(root, route)[-1]
            entries = [child for each in lists for child in each.iterchildren(str(entry.tag))]
            if len(entries) > 1 and _size(entries) >= _NAMED_BULK * _size([root]):
                return [route]
    return []


def _follow(root: Element, route: Route) -> list[list[Element]]:
    levels = [[root]]
    for tag in route:
        levels.append([child for element in levels[-1] for child in element.iterchildren(tag)])
    return levels


def mark_containers(root: Element, routes: list[Route], record_tag: str) -> None:
    """Marks the ancestors of the named records or, if there are none, the inferred containers."""
    named = as_xpath(parse_tag_path(record_tag))(root) if record_tag else []
    records = {element for element in named if isinstance(element, Element)}
    for parent in {record.getparent() for record in records}:
        holders = [] if parent is None else [parent, *parent.iterancestors()]
        if records.isdisjoint(holders):
            _mark(holders)
    for route in [] if records else routes:
        _mark(chain(*_follow(root, route)))


def _mark(containers: Iterable[Element]) -> None:
    for container in containers:
        container.set(CONTAINER, container.get(CONTAINER, ""))


def _children(element: Element) -> list[Element]:
    return list(islice(element.iterchildren(etree.Element), _SAMPLE))


def _has_text(element: Element) -> bool:
    if (text := element.text) and not text.isspace():
        return True
    return any((tail := child.tail) and not tail.isspace() for child in islice(element, 10))


def _has_any_text(element: Element) -> bool:
    return any(map(str.strip, element.itertext()))


def _size(elements: Iterable[Element]) -> int:
    """Characters of text, and one for each element so that data in attributes weighs too."""
    return sum(int(_WEIGHT(element)) for element in elements)


_WEIGHT = etree.XPath("string-length(normalize-space()) + count(descendant-or-self::*)")


def _is_data(element: Element) -> bool:
    return bool(len(element) or element.attrib) and not _has_text(element)


def _data_attributes(entry: Element) -> list[str]:
    """The names of its attributes, if it has no text for them to be about."""
    names = entry.keys()
    return [] if not names or _has_any_text(entry) else names


def _fields(entry: Element) -> int:
    """How many different things an entry states once each."""
    if _has_text(entry):
        return 0
    once = list(Counter(child.tag for child in _children(entry)).values()).count(1)
    return once + len(_data_attributes(entry))


def _sample(entries: list[Element]) -> list[Element]:
    return entries[:: max(1, len(entries) // 8)]


def _entries(element: Element, children: list[Element]) -> list[Element]:
    """The children that are entries of a list; none if the element is no list."""
    if len(children) < 2 or local_name(children[-1].tag).casefold() in _PARTS_OF_A_TEXT:
        return []
    if len({child.tag for child in children}) == 1:
        # "docs/doc" and "PubmedArticleSet/PubmedArticle" say that they are lists.
        name = local_name(children[0].tag).casefold()
        named = len(name) > 2 and name[:-1] in local_name(element.tag).casefold()
        is_list = named or len(children) >= _LONG_LIST or all(map(_is_data, _sample(children)))
        return children if is_list else []
    entries = _alike(children)
    if len(entries) == len(children):
        return entries
    # A title and a paragraph, or a speaker and a line, are parts of something.
    sample = _sample(entries)
    fewest = 2 if len(entries) >= _LONG_LIST or not any(map(_has_any_text, sample)) else 3
    if sum(_fields(entry) >= fewest for entry in sample) * 2 <= len(sample):
        return []
    return entries if len(entries) >= _LONG_LIST or _outweigh_header(entries, children) else []


def _alike(children: list[Element]) -> list[Element]:
    """The structured children that share a tag with another, or their fields with others."""
    data = [child for child in children if _is_data(child)]
    tags = Counter(child.tag for child in data)
    if min(tags.values(), default=2) > 1:
        return data
    fields = [_field_names(child) for child in data]
    having = Counter(chain(*fields))

    def sharing_with(others: int) -> list[Element]:
        return [
            child
            for child, own in zip(data, fields, strict=True)
            if tags[child.tag] > 1 or sum(having[name] > others for name in own) > 1
        ]

    # A pair beside other things, such as two addresses in an order, is no list.
    return data if len(sharing_with(1)) == len(children) else sharing_with(2)


def _field_names(entry: Element) -> set[object]:
    return {field.tag for field in _children(entry)}.union(_data_attributes(entry))


def _outweigh_header(entries: list[Element], children: list[Element]) -> bool:
    """Whether a few entries beside other fields are the file's point, and are not its chapters."""
    sample = _sample(entries)
    if median(sum(1 for _ in islice(e.iter(), _LARGEST_ENTRY)) for e in sample) >= _LARGEST_ENTRY:
        return False
    if any(map(_is_prose, sample)):
        return False
    header = [child for child in children if child not in entries]
    # Half is enough for entries that have the header's own fields, as in a feed, or identifiers.
    shared = {field.tag for field in header}.intersection(field.tag for field in entries[-1])
    identified = len({tuple(entry.values()) for entry in sample}) > 2
    stand_alone = children[-1] is entries[-1] and (len(shared) > 1 or identified)
    size = _size(sample) * len(entries) / len(sample)
    return size / (size + _size(header)) >= (_BULK / 2 if stand_alone else _BULK)


def _is_prose(entry: Element) -> bool:
    """Whether it has several paragraphs."""
    long = [child.tag for child in _children(entry) if len(child.text or "") > _PARAGRAPH]
    return len(set(long)) < len(long)


def _inner_lists(element: Element, entries: list[Element]) -> list[str]:
    """The children that are lists themselves: volumes of papers, or one wrapper per subject."""
    counts = Counter(child.tag for child in element)
    wrappers = [child for child in element if counts[child.tag] == 1 and len(child) >= _LONG_LIST]
    lists = [wrapper for wrapper in wrappers if len({child.tag for child in wrapper}) <= 2]
    return [str(child.tag) for child in [*lists, *entries[: _are_lists(entries)]]]


def _are_lists(entries: list[Element]) -> bool:
    """Whether the entries are volumes of richer entries, rather than records themselves."""
    sample = [entry for entry in entries[:5] if entry.tag == entries[0].tag]
    if not all(map(_has_any_text, sample)):
        return False
    inner = [found for entry in sample for found in _entries(entry, _children(entry))]
    return len(inner) >= 3 * len(sample) and median(map(_fields, inner[:20])) >= 3
