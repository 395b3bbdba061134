"""Ways to finish a tag path or a word. Nothing is offered that only masked documents have."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import regex

from xmlsearch import limits
from xmlsearch.arrays import Ints, firsts, offsets
from xmlsearch.documents.table import Flag
from xmlsearch.documents.tagpath import ANY, Step, TagPath, quoted, read_tag_path
from xmlsearch.exploring.completions import complete_concepts
from xmlsearch.index import Part, Snapshot
from xmlsearch.index.selection import select
from xmlsearch.index.terms import folded_and_spelling
from xmlsearch.query.parser import OPERATORS
from xmlsearch.search.vocabulary import has_tags, tag_counts
from xmlsearch.text.folding import exact, fold
from xmlsearch.text.markers import without_markers

_OPEN_CONDITION = re.compile(r"""\[\s*@?([^\s=~\[\]]*)(?:\s*(~?=)\s*['"]?([^\[\]'"]*)['"]?)?$""")
_LAST_STEP = regex.compile(r"(?r)[^/\]]*\Z")
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{N}\p{M}]+\Z")
_OPEN_SCOPE = regex.compile(r"""(?r)(?<![^\s(])-?([^\s():-][^\s():]*):(?:=?"[^"]*|\([^()]*|=?)\Z""")
_SAMPLE = 4_000  # occurrences weighed in each block
_LONGEST_VALUE = 200  # bytes


class TagCompletion(NamedTuple):
    tag: str  # the whole path, finished
    nodes: int


def complete_tag(snapshot: Snapshot, typed: str, limit: int) -> list[TagCompletion]:
    """Finishes the last step of a path, or the attribute or value of a condition left open."""
    typed = _checked(typed).lstrip("<").removesuffix(">")
    if condition := _OPEN_CONDITION.search(typed):
        head, (name, operator, value) = typed[: condition.start()], condition.groups()
        if not head or head.endswith("/"):
            head += ANY
        if operator:
            values = _values(snapshot, f"{head}/@{name}", value, listed=operator == "~=")
            found = [(f"{head}[@{name}{operator}{quoted(v)}]", n) for v, n in values[:limit]]
        else:
            names = _like(_names_after(snapshot, head + "/"), "@" + name)
            found = [(f"{head}[{attribute}]", n) for attribute, n in names]
    else:
        last = _LAST_STEP.search(typed)
        assert last
        head, name = typed[: last.start()], last[0]
        head += "/" if head.endswith("]") else ""
        # Tags match by their local names, so a prefix is no part of one.
        names = _like(_names_after(snapshot, head), re.sub(r"[^@:]*:", "", name))
        found = [(head + known, n) for known, n in names]
    return [TagCompletion(tag, n) for tag, n in found[:limit] if not read_tag_path(tag)[1]]


def _checked(typed: str) -> str:
    limits.check_length("The text", typed)
    return without_markers(typed).strip()


def _like(names: Counter[str], typed: str) -> list[tuple[str, int]]:
    """The very name, then those that begin with the text, then those that hold it."""
    wanted, totals, spellings = typed.casefold(), Counter[str](), dict[str, str]()
    for name, count in names.most_common():
        if wanted in (folded := name.casefold()):
            totals[folded] += count
            spellings.setdefault(folded, name)

    def order(name: str) -> tuple[bool, bool, int, str]:
        begins = name.startswith(wanted) and (bool(wanted) or name[0] != "@")
        return name != wanted, not begins, -totals[name], name

    return [(spellings[name], totals[name]) for name in sorted(totals, key=order)]


def _names_after(snapshot: Snapshot, head: str) -> Counter[str]:
    """The names that can follow a path that is empty or ends in slashes."""
    if head in ("", "//"):
        return tag_counts(snapshot)
    path, rest = read_tag_path(head + ANY)
    names = Counter[str]()
    for part in () if rest or not path else _likely_parts(snapshot, path):
        names.update(part.derived(_count_names, path))
    return names


def _likely_parts(snapshot: Snapshot, path: TagPath) -> list[Part]:
    names = [step.name for step in path if not step.name.endswith(ANY)]
    return [p for p in snapshot.parts if all(name in p.block.kind_names[0] for name in names)]


def _count_names(part: Part, path: TagPath) -> Counter[str]:
    block, names = part.block, Counter[str]()
    for last in ANY, "@" + ANY:
        nodes = select(part, (*path[:-1], Step(last, path[-1].anywhere_below))).nodes()
        counts = np.bincount(block.kind[nodes])
        for kind in counts.nonzero()[0].tolist():
            names[block.paths[kind][-1]] += int(counts[kind])
    return names


def _values(
    snapshot: Snapshot, attribute: str, prefix: str, *, listed: bool
) -> list[tuple[str, int]]:
    """An attribute's commonest values or, if they are lists, the commonest items of those."""
    path, rest = read_tag_path(attribute)
    counts, wanted = Counter[bytes](), prefix.encode()
    for part in () if rest or not path else _likely_parts(snapshot, path):
        block, lexicon = part.block, part.block.reader.attribute_values
        nodes = select(part, path).nodes()
        uses = np.bincount(block.value[nodes[nodes >= block.elements] - block.elements])
        within = lexicon.numbers if listed else lexicon.starting(wanted)
        values = uses[within.start : within.stop].nonzero()[0] + within.start
        # Identifiers would be too many to read, and each is as good as another.
        for value in values[np.argsort(-uses[values], kind="stable")[:_SAMPLE]].tolist():
            term = lexicon.term(value)
            for item in set(term.split()) if listed else [term]:
                if item.startswith(wanted) and 0 < len(item) <= _LONGEST_VALUE:
                    counts[item] += int(uses[value])
    ordered = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    return [(value.decode(), count) for value, count in ordered]


@dataclass
class QueryCompletion:
    text: str
    query: str  # all that was typed, with its end completed
    kind: Literal["word", "concept"]


def complete_query(snapshot: Snapshot, typed: str, tag: str, limit: int) -> list[QueryCompletion]:
    """Finishes the last word, under its own `tag:` if it has one; concepts follow the words."""
    last = _LAST_WORD.search(typed) if _checked(typed) else None
    if not last or last[0] in OPERATORS:
        return []
    head = typed[: last.start()]
    scope = _OPEN_SCOPE.search(head)
    if scope and has_tags(snapshot, read_tag_path(scope[1])[0]):
        tag = scope[1]
    words = complete_word(snapshot, last[0], tag, limit)
    found = [QueryCompletion(word, head + word, "word") for word in words]
    # A concept is known to occur, but not under which tags.
    concepts = [] if tag.strip() else complete_concepts(snapshot, typed, limit // 2)
    phrases = [QueryCompletion(*each, "concept") for each in concepts if " " in each.text]
    return found[: limit - len(phrases)] + phrases


def complete_word(snapshot: Snapshot, typed: str, tag: str, limit: int) -> list[str]:
    """The commonest words under the tag that begin so, each in its usual spelling."""
    prefix = fold(exact(_checked(typed))).encode()
    path = read_tag_path(_checked(tag))[0] or None
    weights: dict[str, Counter[str]] = {}
    for part in _likely_parts(snapshot, path or ()) if prefix else ():
        numbers, weight = _weigh_terms(part, prefix, path)
        for at in np.argsort(-weight, kind="stable")[: 3 * limit].tolist():
            folded, spelling = folded_and_spelling(part.block.reader.keywords.term(numbers[at]))
            weights.setdefault(folded, Counter())[spelling] += int(weight[at])
    ordered = sorted(weights, key=lambda folded: (-weights[folded].total(), folded))
    return [weights[folded].most_common(1)[0][0] for folded in ordered[:limit]]


def _weigh_terms(part: Part, prefix: bytes, tag: TagPath | None) -> tuple[list[int], Ints]:
    """Terms that are sure to have hits, and about how many, from a sample of their positions."""
    block, keywords, stream = part.block, part.block.reader.keywords, part.block.stream
    terms, selection = keywords.starting(prefix), select(part, tag)
    stride = keywords.count(terms) // _SAMPLE + 1
    positions = keywords.values(terms)[::stride].astype(np.int64)

    def candidates(nodes: Ints) -> tuple[Ints, Ints]:
        kept, lifted = selection.lift(nodes)
        live = part.is_live(lifted) if part.ref.masked else slice(None)
        return kept[live], lifted[live]

    counts = positions < stream.text_size
    if tag or part.ref.masked:
        in_text = counts.nonzero()[0]
        counts[:] = False
        counts[in_text[candidates(stream.owners(positions[in_text]))[0]]] = True
    in_value = ((positions >= stream.text_size) & (positions < stream.size)).nonzero()[0]
    if not (tag or part.ref.masked):
        counts[in_value] = True
    elif selection.takes_values and len(in_value):
        values, lexicon = stream.owners(positions[in_value]), block.reader.attribute_values
        kept, lifted = candidates(lexicon.values(values).astype(np.int64))
        kept = kept[block.flags[lifted] & Flag.TEXTLESS != 0]
        counts[in_value.repeat(lexicon.sizes(values))[kept]] = True
    bounds = offsets(keywords.sizes(np.arange(terms.start, terms.stop)))
    term = bounds.searchsorted(counts.nonzero()[0] * stride, "right") - 1 + terms.start
    first = firsts(term).nonzero()[0]
    return term[first].tolist(), np.diff(first, append=len(term)) * stride
