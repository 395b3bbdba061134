"""Why a search found nothing, and searches near it that do find something."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from xmlsearch.documents.tagpath import ANY
from xmlsearch.index.hits import Hits
from xmlsearch.limits import Refusal
from xmlsearch.query import tree
from xmlsearch.query.parser import OPERATORS
from xmlsearch.search.evaluation import Search
from xmlsearch.search.request import Request
from xmlsearch.search.result import Advice
from xmlsearch.search.vocabulary import has_tags, likely_spellings, tag_counts, tags_with_value
from xmlsearch.text.folding import fold

_MOST = 4
_MOST_WORDS = 8  # looked into one by one
_TRIES = 3  # other names or spellings tried for one that is unknown

type Attempt = tuple[str, str, str]  # the reason, the query and the tag


def advise(failed: Search) -> list[Advice]:
    request = failed.request
    if failed.hits.total:
        reason = "Nothing is left by that narrowing; the whole search has"
        return [Advice(reason, request.q, request.tag, failed.hits.total)]
    if failed.tag is None and failed.parsed.query == tree.EVERYTHING:
        return []
    adviser = _Adviser(failed)
    try:
        for stage in adviser.stages:
            if found := list(islice(adviser.with_hits(stage()), _MOST)):
                return found
    except Refusal:  # a longer query than the reader's own may be past a limit
        pass
    return []


def _typed_words(failed: Search) -> list[str]:
    """Without operators. An exclusion may be a dash in pasted text, so its words are kept too."""
    words = []
    for part in tree.walk(failed.parsed.query):
        if isinstance(part, tree.Word):
            words.append(part.spelling + "*" * (f"{part.spelling}*" in failed.request.q))
        elif isinstance(part, tree.Wildcard):
            words.append(part.pattern)
    return [word.lower() if word in OPERATORS else word for word in dict.fromkeys(words)]


class _Adviser:
    def __init__(self, failed: Search) -> None:
        self._failed, self._snapshot = failed, failed.snapshot
        self._q, self._tag = failed.request.q, failed.request.tag
        parts = (part for text in failed.hits.sought for part in tree.walk(text))
        spellings = (part.spelling for part in parts if isinstance(part, tree.Word))
        self._words = [
            word for word in dict.fromkeys(spellings) if self._pattern(word).search(self._q)
        ]
        self._typed_words = _typed_words(failed)
        self._tried = {(self._q, self._tag)}

    @property
    def stages(self) -> list[Callable[[], Iterator[Attempt]]]:
        """The nearest searches first. Only the first stage that has any hits is offered."""
        nearby = [self.corrections, self.other_tags, self.looser, self.fewer_words]
        return [*nearby, self.what_there_is, self.anything]

    def with_hits(self, attempts: Iterator[Attempt]) -> Iterator[Advice]:
        for reason, q, tag in attempts:
            if (q, tag) not in self._tried:
                self._tried.add((q, tag))
                if total := self._hits(q, tag).total:
                    yield Advice(reason, q, tag, total)

    def _hits(self, q: str, tag: str) -> Hits:
        return Search(self._snapshot, Request(q, tag)).hits

    @staticmethod
    def _pattern(word: str) -> re.Pattern[str]:
        """The word where it stands on its own, and not as a tag."""
        return re.compile(rf"(?<![\w@]){re.escape(word)}(?![\w*]|:\S)", re.IGNORECASE)

    def _nearest_tags(self, name: str) -> list[str]:
        """None, if there is such a tag."""
        from rapidfuzz import fuzz, process

        counts = tag_counts(self._snapshot)
        spelt = {known.casefold(): known for known, _ in reversed(counts.most_common())}
        if name.casefold() in spelt or name.endswith(ANY):
            return []
        names = sorted(spelt.values(), key=counts.__getitem__, reverse=True)
        found = process.extract(
            name, names, scorer=fuzz.WRatio, processor=str.casefold, limit=_TRIES, score_cutoff=60
        )
        return [known for known, _, _ in found]

    def corrections(self) -> Iterator[Attempt]:
        """The nearest tag and the likely spelling, alone and together."""
        tags = [("", self._tag)]
        for step in self._failed.tag or ():
            pattern = re.compile(rf"(?<![\w-]){re.escape(step.name)}(?![\w-])", re.IGNORECASE)
            tags += [
                (f"There is no tag “{step.name}”. ", pattern.sub(near, self._tag, count=1))
                for near in self._nearest_tags(step.name)
            ]
        if self._failed.tag and not has_tags(self._snapshot, self._failed.tag):
            typed = self._tag.strip()
            reason = f"There is no tag “{typed}”, but an attribute has that value. "
            tags[1:1] = [(reason, tag) for tag in tags_with_value(self._snapshot, typed)[:_TRIES]]
        queries = [("", self._q)]
        for name in self._failed.parsed.unknown_tags[:_TRIES]:
            queries += [
                (f"There is no tag “{name}”. ", self._q.replace(f"{name}:", f"{near}:"))
                for near in self._nearest_tags(name)
            ]
        queries += self._respellings()
        for tag_reason, tag in tags:
            for reason, q in queries:
                yield f"{tag_reason}{reason}Did you mean", q, tag

    def _respellings(self) -> list[tuple[str, str]]:
        choices = {word: likely_spellings(self._snapshot, fold(word)) for word in self._absent}
        choices = {word: likely for word, likely in choices.items() if likely and len(word) > 2}
        reason = "".join(f"“{word}” does not occur. " for word in choices)
        respelt = []
        for choice in range(_TRIES if choices else 0):
            q = self._q
            for word, likely in choices.items():
                q = self._pattern(word).sub(likely[min(choice, len(likely) - 1)], q)
            respelt.append((reason, q))
        return respelt

    def other_tags(self) -> Iterator[Attempt]:
        """Where the words do occur, or the enclosing tag that holds them all."""
        if not self._q.strip():
            return
        if self._tag.strip():
            for name in self._names(self._hits(self._q, "")):
                yield "No hit has that tag, but the words occur under", self._q, name
            for _, q in self._respellings()[:1]:
                yield "Neither the spelling nor the tag has hits. Did you mean", q, ""
        for name in self._names(self._hits(self._q, ANY)):
            yield "The words are in different records, but together in the enclosing", self._q, name

    def _names(self, hits: Hits) -> list[str]:
        names = Counter[str]()
        counts = np.bincount(hits.path)
        for number in counts.nonzero()[0].tolist():
            names[self._snapshot.paths[number][-1]] += int(counts[number])
        return [name for name, _ in names.most_common(_MOST)]

    def looser(self) -> Iterator[Attempt]:
        plain = " ".join(self._typed_words)
        for tag in (self._tag, "") if plain else ():
            yield "Nothing has exactly that, but these have all the words", plain, tag

    def fewer_words(self) -> Iterator[Attempt]:
        why = self._why() or "Nothing has all the words. "
        for tag in (self._tag, "") if len(self._typed_words) > 1 else ():
            yield f"{why}These have some of the words", " OR ".join(self._typed_words), tag

    def what_there_is(self) -> Iterator[Attempt]:
        why = self._why()
        for part in tree.walk(self._failed.parsed.query):
            if isinstance(part, tree.Scope) and isinstance(part.query, tree.Range):
                name = part.tag[-1].name
                yield f"No {name} fits that range. To see their values, try", "", name
        if self._q.strip() and self._tag.strip():
            yield f"{why or 'Nothing fits. '}To see what the tag holds, try", "", self._tag
        for step in (self._failed.tag or ())[-1:]:
            yield "Nothing is at that path, but the tag occurs elsewhere", "", step.name

    def anything(self) -> Iterator[Attempt]:
        for name, _ in tag_counts(self._snapshot).most_common(1):
            yield f"{self._why() or 'Nothing fits. '}To see what is here, try", "", name

    @cached_property
    def _absent(self) -> list[str]:
        return [word for word in self._words[:_MOST_WORDS] if not self._hits(word, "").total]

    def _why(self) -> str:
        tag = self._failed.tag or ()
        unknown = [step.name for step in tag if not has_tags(self._snapshot, (step,))]
        reasons = [f"There is no tag “{name}”. " for name in unknown]
        return "".join(reasons + [f"“{word}” does not occur. " for word in self._absent])
