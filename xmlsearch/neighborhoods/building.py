"""Brings a collection's tree, and the site's above it, up to date: the jobs and the command."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import PurePath
from typing import Any

from django.db import transaction
from django.utils import timezone

from sloc import storage
from xmlsearch.index import FORMAT_VERSION, BlockRef
from xmlsearch.jobs import Progress
from xmlsearch.limits import Refusal
from xmlsearch.models import Block, Collection, Job, Worker
from xmlsearch.neighborhoods.contents import Contents
from xmlsearch.neighborhoods.models import Node
from xmlsearch.neighborhoods.nodes import (
    Overtaken,
    build,
    build_missing,
    earlier_plans,
    is_built,
    open_node,
    register,
    serve,
)
from xmlsearch.neighborhoods.planning import Plan, plan_above, plan_leaves
from xmlsearch.search.suggestions.published import Manifest
from xmlsearch.storage.drafts import drafting
from xmlsearch.storage.folder import NEIGHBORHOODS, files_kept, locate, lock_file, locked
from xmlsearch.storage.publishing import CollectionGone, publish_neighborhood

QUIET = timedelta(seconds=1.5)
LONGEST_DEFERRAL_SECONDS = 60


class AwaitsReindex(Refusal):
    def __init__(self, collection: Collection) -> None:
        super().__init__(f"{collection.name} must be indexed again first: run `xmlsearch reindex`.")


@dataclass
class Outcome:
    nodes: int = 0
    built: int = 0
    concepts: int = 0
    regions: int = 0


def request_afresh(collection: Collection) -> None:
    """Have a worker build every node of the collection again, and the site's."""
    _request(collection, afresh=True)


def _request(collection: Collection, **arguments: Any) -> None:
    with transaction.atomic():
        job = Job.objects.request(Job.Kind.NEIGHBORHOOD, collection)
        Job.objects.filter(pk=job.pk).update(arguments=job.arguments | arguments)


def neighborhood_job(job: Job, progress: Progress) -> dict[str, Any]:
    """Stands back while changes keep coming, so that a burst of them causes one rebuild."""
    since = job.arguments.get("since", job.created.timestamp())
    if time.time() - since < LONGEST_DEFERRAL_SECONDS and _is_changing(job):
        _request(job.collection, **job.arguments | {"since": since})
        return {"deferred": True}
    afresh, has_helpers = job.arguments.get("afresh", False), Worker.objects.alive().count() > 1
    try:
        outcome = rebuild(job.collection, progress, afresh=afresh, share_out=has_helpers)
    except AwaitsReindex, CollectionGone, Overtaken:
        return {"deferred": True}  # Reindexing asks for this job again when it is done.
    rebuild_site(afresh=afresh)
    return vars(outcome)


def _is_changing(job: Job) -> bool:
    time.sleep(max(0, (job.created + QUIET - timezone.now()).total_seconds()))
    collection = job.collection
    return (
        collection.jobs.filter(kind=Job.Kind.INGEST, state__in=Job.UNFINISHED).exists()
        or collection.documents.filter(added__gt=timezone.now() - QUIET).exists()
        or not Collection.objects.filter(pk=collection.pk, revision=collection.revision).exists()
    )


def node_job(job: Job, progress: Progress) -> dict[str, Any]:
    """Helps with one node. Whatever is left undone here, the rebuild that asked does itself."""
    # The node is wanted unless it has been built since this job was made.
    wanted = Node.objects.filter(pk=job.arguments["node"]).exclude(built__gte=job.created)
    node = wanted.first()
    with files_kept(), suppress(Overtaken, AwaitsReindex):
        return {
            "built": node is not None and build(node, _contents(job.collection).places, wait=False)
        }
    return {"built": False}


def rebuild(
    collection: Collection,
    progress: Progress = lambda _: None,
    *,
    afresh: bool = False,
    share_out: bool = False,
) -> Outcome:
    """Brings the collection's tree up to date.

    `afresh` reuses no node. `share_out` offers the nodes to other workers as jobs.
    """
    outcome = Outcome()
    with locked(lock_file(f"neighborhood-{collection.pk}")), files_kept():
        current = Collection.objects.filter(pk=collection.pk).first()
        if current is None:
            raise CollectionGone
        contents = _contents(current)
        salt = ascii((storage.VERSION, FORMAT_VERSION, current.pk, current.read_options))
        earlier = earlier_plans(current)
        sizes = {piece: place.size for piece, place in contents.places.items()}
        plans = plan_leaves(salt, sizes, earlier)
        plans += plan_above(salt, plans, earlier) if plans else []
        nodes = register(current, plans, afresh=afresh)
        outcome.built = sum(not node.file for node in nodes)
        build_missing(nodes, contents.places, progress, share_out=share_out)
        _publish(current, nodes, contents)
        if nodes:
            root = open_node(nodes[-1])
            outcome.nodes, outcome.regions = len(nodes), root.region_count
            outcome.concepts = len(root.alphabetical)
    return outcome


def rebuild_site(*, afresh: bool = False) -> None:
    """The site's tree stands on the roots of the public collections, if there are several."""
    with locked(lock_file("neighborhood-site")), files_kept():
        public = Node.objects.filter(serving=True, collection__private=False)
        public = public.exclude(collection__neighborhood="").select_related("collection")
        roots = list(filter(is_built, public))
        children = [Plan(root.key, root.level, [], root.size) for root in roots]
        plans = plan_above("site", children, earlier_plans(None)) if roots[1:] else []
        nodes = register(None, plans, afresh=afresh)
        # A root that is replaced meanwhile has its own rebuild waiting for this lock.
        with suppress(Overtaken):
            build_missing(nodes, {})
            serve(
                None,
                nodes,
                {root.collection.name: _name(root) for root in roots if root.collection},
            )


def _contents(collection: Collection) -> Contents:
    rows = list(collection.blocks.all())
    wanted = FORMAT_VERSION, Block.describe(collection.read_options)
    if any((row.format, row.options) != wanted for row in rows):
        raise AwaitsReindex(collection)
    return Contents({BlockRef(locate(row.file), frozenset(row.masked)): row.slots for row in rows})


def _name(node: Node) -> str:
    return PurePath(node.file).name


def _publish(collection: Collection, nodes: Sequence[Node], contents: Contents) -> None:
    leaves = {locate(node.file): node.members for node in nodes if not node.level}
    manifest = contents.manifest(locate(nodes[-1].file), leaves) if nodes else None
    with suppress(storage.Unreadable):
        old = collection.neighborhood and storage.load(
            locate(collection.neighborhood), Manifest, checked=True
        )
        if old and old == manifest:
            return
    with drafting() as draft:
        file = draft.new_file(NEIGHBORHOODS, ".manifest") if manifest else None
        if file:
            storage.save(locate(file), manifest)
        with transaction.atomic():
            publish_neighborhood(collection, draft, file)
            serve(collection, nodes, {})
