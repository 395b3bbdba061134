"""Concepts that finish what is being typed."""

import re
from typing import NamedTuple

from sloc.suggest import completing
from xmlsearch.index import Snapshot
from xmlsearch.query.parser import OPERATORS, QUOTES
from xmlsearch.search.suggestions.concepts import as_query
from xmlsearch.search.suggestions.published import published
from xmlsearch.text.folding import exact, fold

# Up to three plain words at the end, with any quote that was opened before them.
_LAST_WORDS = re.compile(r"""(?<![^\s(:-])(["“]?)(?=(\w[\w'’-]*(?:\s+\w[\w'’-]*){0,2}\s?)$)""")
_LONGEST_TAIL = 120


class Completion(NamedTuple):
    text: str
    query: str  # all that was typed, with its last words completed


def complete_concepts(snapshot: Snapshot, typed: str, limit: int = 8) -> list[Completion]:
    """Those that continue the most of the last words come first, then the commonest."""
    completions: dict[str, Completion] = {}
    for tail in _LAST_WORDS.finditer(typed, max(0, len(typed) - _LONGEST_TAIL)):
        head, words = typed[: tail.start()], tail[2]
        is_inside = len(re.findall(f"[{QUOTES}]", head)) % 2 or re.search(r"\w-$", head)
        if is_inside or not set(OPERATORS).isdisjoint(words.split()):
            continue
        prefix = " ".join(fold(exact(word)) for word in re.split(r"\s+", words)).replace("’", "'")
        found = [
            (-int(source.root.knowledge.concepts.units[row]), name, row)
            for name, source in published(snapshot).items()
            for row in completing(source.root, prefix, limit).tolist()
        ]
        for _, name, row in sorted(found)[: 2 * limit]:
            source = published(snapshot)[name]
            concepts = source.root.knowledge.concepts
            text = concepts.texts[row]
            if concepts.folded(row) not in completions and source.still_has(text):
                completions[concepts.folded(row)] = Completion(text, head + as_query(text)[0])
                if len(completions) >= limit:
                    return list(completions.values())
    return list(completions.values())
