"""A request evaluated on a snapshot: its hits, and the means to show any of them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from xmlsearch import limits
from xmlsearch.arrays import Ints, firsts
from xmlsearch.documents.tagpath import TagPath, read_tag_path
from xmlsearch.index import Snapshot
from xmlsearch.index.hits import Hits
from xmlsearch.index.ranking import FAR_APART
from xmlsearch.query import ParsedQuery, parse_query
from xmlsearch.query.tree import EVERYTHING
from xmlsearch.search.facets import narrowed
from xmlsearch.search.grouping import Grouping
from xmlsearch.search.request import Request
from xmlsearch.search.result import Hit
from xmlsearch.search.snippets import snippets
from xmlsearch.search.titles import Titles
from xmlsearch.search.vocabulary import has_tags


def read_query(snapshot: Snapshot, q: str, tag: str) -> tuple[ParsedQuery, TagPath | None, str]:
    """The query, the tag path, and whatever was typed after that path."""
    limits.check_length("The tag", tag)
    path, rest = read_tag_path(tag)
    parsed = parse_query(q, lambda each: has_tags(snapshot, each), tagged=bool(path))
    return parsed, path or None, rest


class Search:
    """Raises Refusal if the request is past a limit. Any other text gives a search."""

    def __init__(self, snapshot: Snapshot, request: Request) -> None:
        self.snapshot, self.request = snapshot, request
        self.notices = [
            f"{collection.title} is being reindexed, so its hits are missing for now."
            for collection in snapshot.collections
            if collection.rebuilding
        ]
        self.parsed, self.tag, ignored = read_query(snapshot, request.q, request.tag)
        if ignored:
            self.notices.append(f"“{ignored}” is not part of a tag path, and was ignored.")
        self.notices += self.parsed.notices
        if self.tag is None and self.parsed.query == EVERYTHING:
            self.hits = Hits(Snapshot(()), EVERYTHING, None)
        else:
            self.hits = Hits(snapshot, self.parsed.query, self.tag)

    @cached_property
    def grouping(self) -> Grouping:
        return Grouping(self.hits)

    @cached_property
    def chosen(self) -> Ints | None:
        """The numbers of the hits that the request narrows to; None if all are wanted."""
        group, place = self.request.group, self.request.path
        placed = self.grouping.hits_in(group=group, place=place) if group or place else None
        return narrowed(self.hits, placed, self.request.where)

    @property
    def total(self) -> int:
        return self.hits.total if self.chosen is None else len(self.chosen)

    def count_records(self) -> int:
        record = self.hits.record if self.chosen is None else self.hits.record[self.chosen]
        # They come in a few ascending runs, which a stable sort merely merges.
        return int(np.count_nonzero(firsts(np.sort(record, kind="stable"))))

    def page(self, offset: int, limit: int) -> list[int]:
        """The numbers of some of the hits, best first."""
        if offset > limits.PAGING_DEPTH:
            raise limits.Refusal(
                f"Pages end at the limit of {limits.PAGING_DEPTH:,} hits. "
                "Narrow the search, or export it."
            )
        numbers: list[int] = self.hits.best(offset + limit, self.chosen)[offset:].tolist()
        return numbers

    def show(self, numbers: Sequence[int]) -> list[Hit]:
        located, snapshot = self.hits.locate(numbers), self.snapshot
        tier, score = self.hits.tier.item, self.hits.score.item
        titles = {
            at: snapshot.parts[at].derived(Titles, snapshot.owners[at].title_path)
            for at in {hit.part for hit in located}
        }
        shown = []
        for number, (at, node, _), snippet in zip(
            numbers, located, snippets(self.hits, located), strict=True
        ):
            block = snapshot.parts[at].block
            chain = block.ancestors(node)
            title, trail = titles[at].context(chain)
            shown.append(
                Hit(
                    snapshot.owners[at].name,
                    block.slot(chain[0]).name,
                    "/".join(block.path(node)),
                    block.xpath_along(chain),
                    title,
                    trail,
                    *snippet,
                    tier(number) == int(FAR_APART),
                    round(score(number) * 10_000) / 10_000,
                )
            )
        return shown
