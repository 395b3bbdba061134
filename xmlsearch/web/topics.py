"""The regions of a neighborhood, as a page and as JSON."""

from dataclasses import dataclass, field
from functools import partial

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from xmlsearch.catalog import indexes_for, snapshot_for
from xmlsearch.index import CollectionIndex
from xmlsearch.limits import check_length
from xmlsearch.neighborhoods.levels import (
    Level,
    Topic,
    collection_level,
    describe,
    part_count,
    part_level,
    parts_with,
    site_level,
)
from xmlsearch.search.suggestions.published import published
from xmlsearch.web.parameters import read_number
from xmlsearch.web.responses import json_response
from xmlsearch.web.templating import url

PER_PAGE = 12


@dataclass
class _Shown:
    collections: tuple[CollectionIndex, ...]  # all that the reader may see
    has_site: bool
    collection: CollectionIndex | None
    concept: str
    level: Level | None = None  # None until it is built
    parts: int = 0
    topics: list[Topic] = field(default_factory=list)
    found: str = ""  # the concept asked for, as the text spells it
    page: int = 1
    pages: int = 1


def _read(request: HttpRequest) -> _Shown:
    visible = snapshot_for(request.user)
    sources, site = published(visible), site_level(snapshot_for(AnonymousUser()))
    named = indexes_for(request.user, request.GET.getlist("collection"))
    is_named = any(request.GET.getlist("collection"))
    collection = named[0] if len(named) == 1 and (is_named or not site) else None
    concept = request.GET.get("concept", "").strip()
    check_length("The concept", concept)
    shown = _Shown(visible.collections, site is not None, collection, concept, site)

    others = [*filter(None, [site]), *map(collection_level, sources.values())]
    source = sources.get(collection.name) if collection else None
    if collection:
        shown.parts = part_count(source) if source else 0
        shown.level = collection_level(source) if source else None
        if (part := read_number(request, "part", 0, shown.parts)) and source:
            shown.level = part_level(source, part)
    if not (level := shown.level):
        return shown
    row = level.find(concept) if concept else None
    if source and row is not None:
        others += parts_with(source, int(level.neighborhood.knowledge.concepts.keys[row]))
    others = [o for o in others if (o.collection, o.part) != (level.collection, level.part)]

    if not concept:
        count = level.neighborhood.region_count
        shown.pages = max(1, -(-count // PER_PAGE))
        shown.page = read_number(request, "page", 1, shown.pages, least=1)
        regions = range(count)[(shown.page - 1) * PER_PAGE :][:PER_PAGE]
        shown.topics = [topic for at in regions if (topic := describe(level, at, others))]
    elif row is not None:
        topic = describe(level, int(level.neighborhood.homes[row]), others, also=row)
        shown.topics, shown.found = [topic] if topic else [], level.text(row) or ""
    return shown


@require_safe
def topics_page(request: HttpRequest) -> HttpResponse:
    shown = _read(request)
    name = shown.collection.name if shown.collection else ""
    here = partial(url, "topics", collection=name, part=shown.level.part if shown.level else 0)
    context = vars(shown) | {"name": name, "here": here, "chosen": [name] if name else []}
    return render(request, "topics.html", context)


@require_safe
def topics_json(request: HttpRequest) -> HttpResponse:
    shown = _read(request)
    fields = "heading", "concepts", "arcs", "counterparts"
    return json_response(
        {
            "collection": shown.collection and shown.collection.name,
            "built": shown.level is not None,
            "parts": shown.parts,
            "total": shown.level.neighborhood.region_count if shown.level else 0,
            "page": shown.page,
            "pages": shown.pages,
            "regions": [{name: getattr(topic, name) for name in fields} for topic in shown.topics],
        }
    )
