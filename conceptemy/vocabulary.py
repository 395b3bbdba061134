"""What the counts of a path summary say about each tag of one vocabulary.

Every judgement comes from how a tag is used, never from its name. A *host* of a tag is a tag that
it occurs directly inside. A *kind* is a tag, with numbered levels (c01, c02) taken as one.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from math import hypot

from .paths import Path, PathStats

ALWAYS = 0.9  # "always", leaving room for the odd exception that real files have
USUALLY = 0.75
SOMETIMES = 0.25
MANY_HOSTS = 5
MAX_SIBLINGS = 64  # a tag is compared with this many; files that keep data in names have thousands
ALIKE = 0.7  # the cosine from which two tags' children count as the same
PHRASE_WORDS = 12  # formatting is shorter than this on average; notes and quotations are longer
PROSE = 0.2  # running text has at least this share of its words outside its child elements


@dataclass(slots=True)
class Usage:
    """`PathStats`, summed over many paths."""

    count: int = 0
    with_text: int = 0
    inline: int = 0
    parents: int = 0
    words: int = 0
    leading: int = 0
    records: int = 0

    def add(self, stats: PathStats | Usage) -> None:
        self.count += stats.count
        self.with_text += stats.with_text
        self.inline += stats.inline
        self.parents += stats.parents
        self.words += stats.words
        self.leading += stats.leading
        self.records += stats.records

    @property
    def single(self) -> bool:
        """Whether a parent that has one has just one."""
        return self.parents >= ALWAYS * self.count


class Vocabulary:
    """The elements under one root tag. A tag that it has not seen gets the neutral answer."""

    def __init__(self, elements: Mapping[Path, PathStats]) -> None:
        pairs: dict[Path, Usage] = defaultdict(Usage)
        for path, stats in elements.items():
            if stats.count:
                pairs[path[-2:]].add(stats)
        self._levels = _numbered_levels(list(pairs))
        self._totals: dict[str, Usage] = {}
        self._children: dict[str, dict[str, Usage]] = {}
        self._hosts: dict[str, dict[str, Usage]] = {}
        # Sorted, so that sums and ties do not depend on the order of the files.
        for pair in sorted(pairs):
            kind, host = self.kind(pair[-1]), self.kind(pair[0])
            self._totals.setdefault(kind, Usage()).add(pairs[pair])
            if len(pair) == 2:
                usage = self._children.setdefault(host, {}).setdefault(kind, Usage())
                usage.add(pairs[pair])
                self._hosts.setdefault(kind, {})[host] = usage
        for judgement in _REMEMBERED:
            setattr(self, judgement, cache(getattr(self, judgement)))

    def kind(self, tag: str) -> str:
        return self._levels.get(tag, tag)

    def name(self, tag: str) -> str:
        """How a label spells it: sect1 and sect2 are "sect*"."""
        return f"{self._levels[tag]}*" if tag in self._levels else tag

    def total(self, kind: str) -> Usage:
        return self._totals.get(kind) or Usage()

    def hosts(self, kind: str) -> Mapping[str, Usage]:
        return self._hosts.get(kind, {})

    def children(self, kind: str) -> Mapping[str, Usage]:
        return self._children.get(kind, {})

    def is_recursive(self, kind: str) -> bool:
        return kind in self.hosts(kind)

    def is_part(self, kind: str) -> bool:
        """Whether it describes its host, as a caption does a figure, and so means little alone.

        A part occurs once in its host. It is usually there, or opens it, or is found in many hosts.
        """
        hosts, total = self.hosts(kind), self.total(kind)
        anywhere = len(hosts) >= MANY_HOSTS and total.single
        attached = [
            usage
            for host, usage in hosts.items()
            if (usage.single and (anywhere or usage.leading >= ALWAYS * usage.count))
            or min(self._share(host, kind), usage.parents / usage.count) >= USUALLY
        ]
        if not attached or self.is_recursive(kind) or self.has_twin(kind):
            return False
        # A paragraph is alone in many a small host, so a tag with text needs the stronger proof.
        if 2 * total.with_text <= total.count and 2 * len(attached) > len(hosts):
            return True
        return all(usage.single for usage in hosts.values()) and (
            sum(usage.count for usage in attached) >= ALWAYS * total.count
        )

    def has_twin(self, kind: str) -> bool:
        """Whether a sibling has the same children, so that its name is a role: billTo, shipTo."""
        host = self._home(kind)
        return any(
            sibling != host
            and self._share(host, sibling) >= SOMETIMES * self._share(host, kind)
            and (
                self.children(sibling).keys() == self.children(kind).keys()
                or self._likeness(sibling, kind) >= ALWAYS
            )
            and self.standard_form(sibling) != self.standard_form(kind)
            for sibling in self._commonest(host)
        )

    def is_wrapper(self, host: str, kind: str, child: str) -> bool:
        """Whether it only bundles children that the host also lists directly."""
        direct = self._direct(host, child)
        return direct is not None and not direct.single and self._lists(kind, child)

    def is_variant(self, host: str, kind: str) -> bool:
        """Whether it restates its host, with the same fields: a name in a second script."""
        return self._likeness(host, kind) >= ALWAYS and all(
            usage.single for usage in (self.total(kind), *self.children(kind).values())
        )

    def is_optional(self, host: str, child: str) -> bool:
        """Whether a step between the two can be left out."""
        return self._direct(host, child) is not None

    def is_subdivision(self, host: str, kind: str) -> bool:
        """Whether a recursive tag is away from home, as a section in an abstract is."""
        nested = self.hosts(kind).get(kind)
        if nested is None or nested.count < SOMETIMES * self.total(kind).count:
            return False
        home = self._home(kind)
        return host != home and self.hosts(host).keys().isdisjoint(self.hosts(home).keys())

    def is_role(self, outer: str, host: str, kind: str) -> bool:
        """Whether the host is one of several sibling lists of this kind: inputs and outputs."""

        def lists(sibling: str) -> bool:
            usage = self.children(outer).get(sibling)
            return usage is not None and usage.single and self._lists(sibling, kind)

        return (
            lists(host)
            and not self.is_recursive(host)
            and any(sibling != host and lists(sibling) for sibling in self._commonest(outer))
        )

    def standard_form(self, kind: str) -> str:
        """The commonest of the tags that are interchangeable with this one.

        They have like children, and every host holds exactly one of them.
        """
        host = self._home(kind)
        if kind not in self._commonest(host):
            return kind
        forms = [
            sibling
            for sibling in self._commonest(host)
            if self.children(host)[sibling].single
            and (sibling == kind or self._likeness(sibling, kind) >= ALIKE)
        ]
        shares = {form: self._share(host, form) for form in forms}
        if kind in forms and ALWAYS <= sum(shares.values()) <= 1.01 and max(shares.values()) < 1:
            return max(shares, key=shares.__getitem__)
        return kind

    def is_formatting(self, kind: str) -> bool:
        """Whether it marks short stretches of running text, and is never a field of a record."""
        hosts = self.hosts(kind)
        if not any(usage.inline and self._is_prose(host) for host, usage in hosts.items()):
            return False
        total = self._totals[kind]
        as_field = sum(usage.count for host, usage in hosts.items() if self._is_field(host, kind))
        return as_field <= 0.01 * total.count and total.words <= PHRASE_WORDS * total.count

    def _is_prose(self, kind: str) -> bool:
        words = self.total(kind).words
        return words - sum(usage.words for usage in self.children(kind).values()) >= PROSE * words

    def _is_field(self, host: str, kind: str) -> bool:
        """Whether the host has no text to mark, and holds several things of which this is one."""
        total = self.total(host)
        if total.with_text >= SOMETIMES * total.count:
            return False
        repeats = self.children(host)[kind].count >= 2 * total.count
        return repeats or self._variety(host) >= 1.5 * total.count

    def _variety(self, kind: str) -> int:
        """The number of different child tags, added up over its elements."""
        return sum(usage.parents for usage in self.children(kind).values())

    def _commonest(self, host: str) -> list[str]:
        children = self.children(host)
        return nlargest(MAX_SIBLINGS, children, key=lambda child: children[child].parents)

    def _norm(self, kind: str) -> float:
        return hypot(*(usage.parents for usage in self.children(kind).values()))

    def _home(self, kind: str) -> str:
        """Its commonest host other than itself."""
        hosts = self.hosts(kind)
        return max((h for h in hosts if h != kind), key=lambda h: hosts[h].count, default="")

    def _direct(self, host: str, child: str) -> Usage | None:
        return self.children(host).get(child) or self.children(self.standard_form(host)).get(child)

    def _lists(self, kind: str, child: str) -> bool:
        """Whether it holds a run of that child and little else."""
        children = self.children(kind)
        if child not in children or children[child].single:
            return False
        total = self.total(kind)
        others = self._variety(kind) - children[child].parents
        return 2 * max(others, total.with_text) < total.count

    def _share(self, host: str, kind: str) -> float:
        """The share of the host's elements that hold one."""
        total = self._totals.get(host)
        return self._children[host][kind].parents / total.count if total else 0.0

    def _likeness(self, one: str, other: str) -> float:
        """The cosine of how often each holds each child. One shared child proves nothing."""
        ours, theirs = sorted((self.children(one), self.children(other)), key=len)
        shared = [child for child in ours if child in theirs]
        product = sum(ours[child].parents * theirs[child].parents for child in shared)
        if len(shared) < 2 or not product:
            return 0.0
        return product / (self._norm(one) * self._norm(other))


_REMEMBERED = (
    "is_part",
    "is_wrapper",
    "is_variant",
    "is_subdivision",
    "is_role",
    "is_formatting",
    "standard_form",
    "_commonest",
    "_home",
    "_is_prose",
    "_norm",
    "_variety",
)


def _numbered_levels(pairs: list[Path]) -> dict[str, str]:
    """Tags that nest and differ only in a final number. Siblings such as line1, line2 do not."""
    levels = {}
    for pair in pairs:
        stem = pair[-1].rstrip("0123456789")
        if pair[0] != pair[-1] and pair[0].rstrip("0123456789") == stem:
            levels.update(dict.fromkeys(pair, stem))
    return levels
