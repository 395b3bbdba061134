"""A place is a context written as a tag path, which means the same after any ingest."""

import re

from conceptemy import Context, Key
from xmlsearch.documents.tagpath import quoted

_PLACE = re.compile(r"/([^\[]+)(?:\[@([^=]+)='((?:[^']|'')*)'\]([^\[]*))?")


def place_of(context: Context) -> str:
    path, key, value = context
    if key is None:
        return "/" + "/".join(path)
    steps = list(path)
    steps[key.step] += f"[@{key.attribute}={quoted(value)}]"
    return "/" + "/".join(steps)


def context_at(place: str) -> Context | None:
    """The reverse of `place_of`. None if it could not have written this."""
    found = _PLACE.fullmatch(place)
    if found is None:
        return None
    above, attribute, value, below = found.groups()
    path = tuple((above + (below or "")).split("/"))
    if not all(path):
        return None
    if attribute is None:
        return Context(path)
    return Context(path, Key(above.count("/"), attribute), value.replace("''", "'"))
