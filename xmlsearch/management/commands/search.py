import json
import re
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandError

from xmlsearch.management.base import DataCommand
from xmlsearch.search import Hit, Request, Result, search

# Text from a file must not be able to steer the terminal.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_BOLD, _PLAIN = "\x1b[1m", "\x1b[0m"


class Command(DataCommand):
    help = "Search from the terminal. Put -- before a query that starts with a minus."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("query", nargs="*", help="words, phrases and operators")
        parser.add_argument("--tag", default="", help="a tag or path, such as author/name")
        parser.add_argument("--collection", action="append", default=[], help="may be repeated")
        parser.add_argument("--hits", type=int, default=3, help="hits shown in each group")
        parser.add_argument("--json", action="store_true", help="print what /api/search returns")

    def handle(self, *args: Any, **options: Any) -> None:
        request = Request(" ".join(options["query"]), options["tag"], per_group=options["hits"])
        result = search(self.snapshot(options["collection"]), request)
        if result.error:
            raise CommandError(result.error)
        if options["json"]:
            self.stdout.write(json.dumps(result.as_json()))
        else:
            self.stdout.write("\n".join(_lines(result, bold=self.stdout.isatty())))


def _lines(result: Result, bold: bool) -> Iterator[str]:
    yield from map(_safe, result.notices)
    yield f"{_counted(result.total, 'hit')} in {_counted(result.records, 'record')}"
    for group in result.groups:
        yield f"\n{_safe(group.label)} ({group.count:,})"
        for hit in group.hits:
            yield "  " + _snippet(hit, *((_BOLD, _PLAIN) if bold else "[]"))
            yield _safe("    " + " › ".join([hit.title, *hit.trail]))
            yield _safe(f"    {hit.collection}/{hit.document} {hit.xpath}")
    for advice in result.advice:
        asked = [advice.q, advice.tag and f"--tag {advice.tag}", f"({advice.count:,})"]
        yield _safe(f"{advice.reason}: {' '.join(filter(None, asked))}")
    if result.suggestions:
        offered = ", ".join(f"{each.text} ({each.count:,})" for each in result.suggestions)
        yield "\nSuggestions: " + _safe(offered)


def _snippet(hit: Hit, before: str, after: str) -> str:
    text = _safe(hit.snippet)
    for start, end in reversed(hit.marks):
        text = text[:start] + before + text[start:end] + after + text[end:]
    return "… " * hit.cut_before + text + " …" * hit.cut_after


def _safe(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
