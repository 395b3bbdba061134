"""Names of elements, and the attributes by which the reader passes facts on to the table."""

import json
from collections import Counter

from lxml import etree

Element = etree._Element
type Path = tuple[str, ...]

RESERVED = "xmlsearch-7f3a91c2-"
# On an element that holds records. One that runs over several pieces has JSON as the value.
CONTAINER = RESERVED + "container"
# On the empty stand-in for an internal or excluded element; the value is that element's XML.
HIDDEN = RESERVED + "hidden"
# On an element whose escaped HTML was replaced by its visible text; the value is the HTML.
ESCAPED = RESERVED + "escaped"


def local_name(name: object) -> str:
    """A name in lxml's `{uri}name` form or with a prefix, without either."""
    return str(name).rpartition("}")[2].rpartition(":")[2]


def step_name(name: str) -> str:
    """The same, for a name that begins with "@" if it is an attribute's."""
    prefix, colon, local = name.rpartition(":")
    return "@" + local if colon and prefix.startswith("@") else local


def folded_name(name: str) -> str:
    return step_name(name).casefold()


def path_of(element: Element) -> Path:
    return tuple(local_name(step.tag) for step in [element, *element.iterancestors()][::-1])


def earlier_children(container: Element | None) -> Counter[str]:
    """How many children of each local name an element had in earlier pieces."""
    facts = None if container is None else container.get(CONTAINER)
    return Counter(json.loads(facts).get("before", {}) if facts else {})


def serialize(element: Element) -> bytes:
    return etree.tostring(element, encoding="utf-8", with_tail=False)
