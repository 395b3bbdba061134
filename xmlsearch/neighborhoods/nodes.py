"""The rows and files of a tree's nodes. A row names its file only once that is whole on disk."""

import time
from collections.abc import Mapping, Sequence
from itertools import groupby

from django.db import transaction
from django.utils import timezone

from sloc import storage
from sloc.neighborhood import Neighborhood
from xmlsearch.jobs import Progress
from xmlsearch.limits import Refusal
from xmlsearch.models import Collection, Job
from xmlsearch.neighborhoods.contents import Place
from xmlsearch.neighborhoods.models import Node
from xmlsearch.neighborhoods.planning import Plan
from xmlsearch.neighborhoods.words import read_stream
from xmlsearch.storage.drafts import drafting
from xmlsearch.storage.folder import NEIGHBORHOODS, locate, lock_file, locked


class Overtaken(Refusal):
    def __init__(self) -> None:
        super().__init__("the collection changed meanwhile, and will be rebuilt again")


def open_node(node: Node) -> Neighborhood:
    return storage.load(locate(node.file), Neighborhood)


def is_built(node: Node) -> bool:
    try:
        if node.file:
            storage.verify(locate(node.file))
    except storage.Unreadable:
        return False
    return bool(node.file)


def earlier_plans(collection: Collection | None) -> list[Plan]:
    """The latest first, so that an interrupted build is taken up where it stopped."""
    rows = Node.objects.filter(collection=collection).order_by("-pk")
    return [Plan(*row) for row in rows.values_list(*Plan._fields)]


def register(collection: Collection | None, plans: Sequence[Plan], *, afresh: bool) -> list[Node]:
    """A row for each plan. Those that come back with no file are to be built."""
    known = {node.key: node for node in Node.objects.filter(collection=collection)}
    nodes = []
    for plan in plans:
        node = known.get(plan.key) or Node.objects.create(collection=collection, **plan._asdict())
        if afresh or not is_built(node):
            node.file = ""
        nodes.append(node)
    return nodes


def build_missing(
    nodes: Sequence[Node],
    places: Mapping[str, Place],
    progress: Progress = lambda _: None,
    *,
    share_out: bool = False,
) -> None:
    """Builds a level at a time. Other workers take nodes from the far end of it."""
    missing = [node for node in nodes if not node.file]
    done = 0
    for _, alike in groupby(missing, lambda node: node.level):
        level = list(alike)
        offers = Job.objects.bulk_create(
            Job(kind=Job.Kind.NODE, collection_id=node.collection_id, arguments={"node": node.pk})
            for node in (level[:0:-1] if share_out else ())
        )
        try:
            for wait in (False, True):
                for node in level:
                    if not node.file and build(node, places, wait=wait):
                        progress((done := done + 1) / len(missing))
        finally:
            Job.objects.filter(pk__in=[job.pk for job in offers], state=Job.State.WAITING).delete()


def build(node: Node, places: Mapping[str, Place], *, wait: bool) -> bool:
    """Sees that the node is built anew, here or elsewhere. False if someone else is still at it."""
    from sloc import hierarchy  # Only builders pay for importing SciPy.

    with locked(lock_file(f"node-{node.key[:2]}"), wait=wait) as got:
        if not got:
            return False
        row = Node.objects.filter(pk=node.pk)
        if newer := row.exclude(built=None).exclude(built=node.built).first():
            node.file = newer.file
            return True
        began = time.monotonic()
        try:
            if node.level:
                children = Node.objects.exclude(file="").in_bulk(node.members, field_name="key")
                below = [open_node(children[key]) for key in node.members]
            else:
                pieces = [places[piece][:2] for piece in node.members]
        except KeyError, storage.Unreadable:
            raise Overtaken from None
        if node.level:
            bounds = hierarchy.BOUNDS if node.collection_id else hierarchy.SITE_BOUNDS
            built = hierarchy.build_interior(below, bounds)
        else:
            built = hierarchy.build_leaf(read_stream(pieces))
        with drafting() as draft:
            node.file = draft.new_file(NEIGHBORHOODS, ".sloc")
            built.save(locate(node.file))
            draft.seal([node.file])
            row.update(file=node.file, built=timezone.now(), seconds=time.monotonic() - began)
        return True


def serve(collection: Collection | None, nodes: Sequence[Node], sources: dict[str, str]) -> None:
    """Makes these the tree, with the last as its root. The sweeper removes the others' files."""
    with transaction.atomic():
        tree = Node.objects.filter(collection=collection)
        kept = {node.pk for node in nodes}
        for stale in set(tree.values_list("pk", flat=True)) - kept:
            tree.filter(pk=stale).delete()
        tree.update(serving=False)
        if nodes:
            tree.filter(pk=nodes[-1].pk).update(serving=True, sources=sources)
