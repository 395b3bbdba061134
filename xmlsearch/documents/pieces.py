"""Cuts a file into pieces of about a block each, between records."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from lxml import etree

from xmlsearch import limits
from xmlsearch.documents.chunking import Readable, read_chunks
from xmlsearch.documents.escaped_html import find_html_paths
from xmlsearch.documents.names import (
    CONTAINER,
    RESERVED,
    Element,
    Path,
    earlier_children,
    local_name,
    serialize,
)
from xmlsearch.documents.options import ReadOptions
from xmlsearch.documents.parsing import Companion, Parser
from xmlsearch.documents.records import infer_routes, mark_containers
from xmlsearch.limits import MB, Refusal

_CUT = RESERVED + "cut"


@dataclass(frozen=True)
class Piece:
    """Well-formed UTF-8 XML with no prolog, comments, CDATA or entities of its own.

    Each piece of a large file repeats the start tags of the containers that it begins inside.
    """

    name: str
    number: int
    xml: bytes
    html_paths: frozenset[Path] = frozenset()


def read_pieces(
    stream: Readable, name: str, options: ReadOptions, companion: Companion
) -> Iterator[Piece]:
    """Parses one file. Raises Refusal, possibly after some pieces, if the file is bad."""
    chunks = read_chunks(stream)
    head, following = next(chunks, b""), next(chunks, b"")
    parser = Parser(head, companion, is_whole=not following)
    cutter = _Cutter(name, options)
    if following:
        for chunk in chain([following], chunks):
            yield from cutter.cut(parser.tree())
            parser.feed(chunk)
    parser.close()
    yield cutter.rest(parser.tree())


class _Cutter:
    """Takes the finished records off a growing tree."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        self._name = name
        self._options = options
        self._pieces = 0
        self._spans = 0
        self._routes: list[tuple[str, ...]] | None = None
        self._html_paths: frozenset[Path] = frozenset()

    def rest(self, root: Element) -> Piece:
        self._prepare(root)
        return self._piece(serialize(root))

    def cut(self, root: Element) -> Iterator[Piece]:
        self._prepare(root)
        if not self._pieces:
            self._html_paths = find_html_paths(root)
        *spine, unfinished = self._spine(root)
        if not spine:
            return
        for container in spine:
            if not container.get(CONTAINER):
                self._spans += 1
                container.set(CONTAINER, json.dumps({"span": self._spans}))
        unfinished.set(_CUT, "")
        xml = serialize(root)
        del unfinished.attrib[_CUT]
        xml = xml[: xml.rindex(b"<", 0, xml.rindex(_CUT.encode()))]
        names = [":".join(filter(None, [step.prefix, local_name(step.tag)])) for step in spine]
        xml += "".join(f"</{name}>" for name in reversed(names)).encode()
        for container in spine:
            _drop_finished_children(container)
        yield self._piece(xml)

    def _prepare(self, root: Element) -> None:
        if self._routes is None:
            self._routes = infer_routes(root)
        mark_containers(root, self._routes, self._options.record_tag)

    def _spine(self, root: Element) -> list[Element]:
        """The containers still open, then their last record. An outsize record becomes one."""
        spine = [root]
        while True:
            limits.check_nesting(len(spine))
            last = spine[-1]
            size = 0 if CONTAINER in last.attrib else len(etree.tostring(last, encoding="utf-8"))
            divides = last is root or CONTAINER in last.attrib or size > limits.BLOCK_BYTES // 2
            if divides and len(last):
                spine.append(last[-1])
            elif len(etree.tostring(last, encoding="utf-8")) > limits.RECORD_BYTES:
                raise Refusal(
                    f"the text of one <{local_name(last.tag)}> is longer than the limit of "
                    f"{limits.RECORD_BYTES // MB} MB for a record"
                )
            else:
                return spine

    def _piece(self, xml: bytes) -> Piece:
        self._pieces += 1
        return Piece(self._name, self._pieces - 1, xml, self._html_paths)


def _drop_finished_children(container: Element) -> None:
    """Leaves the last child, and a count of the others so that XPaths can number on from them."""
    facts, before = json.loads(container.attrib[CONTAINER]), earlier_children(container)
    for tag, count in Counter(child.tag for child in container[:-1]).items():
        before[local_name(tag)] += count
    container.set(CONTAINER, json.dumps(facts | {"before": before}))
    container.text = None
    del container[:-1]
