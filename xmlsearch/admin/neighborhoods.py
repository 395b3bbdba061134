"""The hierarchy in the admin: each node's state, its measures and plots, and a way to rebuild."""

from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import filesizeformat

from xmlsearch.admin.base import CollectionFilter, ModelAdmin
from xmlsearch.catalog import collections_for
from xmlsearch.models import Job
from xmlsearch.neighborhoods.models import Node


@admin.register(Node)
class NodeAdmin(ModelAdmin):
    list_display = ("name", "state", "text", "concepts", "regions", "alpha", "took")
    list_filter = (CollectionFilter,)
    list_select_related = ("collection",)
    fields = ("state", "text", "built", "took")
    actions = ("rebuild",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Node]:
        jobs = Job.objects.filter(collection=OuterRef("collection"), kind=Job.Kind.NEIGHBORHOOD)
        visible = Q(collection=None) | Q(collection__in=collections_for(request.user))
        nodes: QuerySet[Node] = (
            Node.objects.filter(visible)
            .defer("members")
            .annotate(
                is_running=Exists(jobs.filter(state=Job.State.RUNNING)),
                is_waiting=Exists(jobs.filter(state=Job.State.WAITING)),
                last_error=Subquery(jobs.order_by("-pk").values("error")[:1]),
            )
        )
        return nodes

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Node | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Node | None = None) -> bool:
        return False

    def has_view_permission(self, request: HttpRequest, obj: Node | None = None) -> bool:
        return self.has_rebuild_permission(request) or super().has_view_permission(request, obj)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_rebuild_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("xmlsearch.change_collection")

    @admin.action(description="Rebuild the selected neighborhoods", permissions=["rebuild"])
    def rebuild(self, request: HttpRequest, queryset: QuerySet[Node]) -> None:
        from xmlsearch.neighborhoods.building import request_afresh

        owners = set(queryset.values_list("collection", flat=True))
        chosen = collections_for(request.user)
        chosen = chosen.filter(
            Q(pk__in=owners - {None}) | (Q(private=False) if None in owners else Q())
        )
        for collection in chosen:
            request_afresh(collection)
        names = ", ".join(map(str, chosen))
        self.message_user(
            request, f"A worker will rebuild {names}. The present topics serve until then."
        )

    def render_change_form(  # type: ignore[override]
        self, request: HttpRequest, context: dict[str, Any], obj: Node, **options: Any
    ) -> HttpResponse:
        from sloc.drawing import plots

        report = obj.report
        children = Node.objects.filter(key__in=obj.members) if obj.level else ()
        context |= {
            "title": "Neighborhood",
            "report": report,
            "plots": plots(report) if report else [],
            "sizes": [(size, n) for size, n in enumerate(report.get("sizes", ())) if n],
            "children": self.get_queryset(request).filter(pk__in=[node.pk for node in children]),
            "may_rebuild": self.has_rebuild_permission(request),
        }
        return super().render_change_form(request, context, obj=obj, **options)

    @admin.display(description="node")
    def name(self, node: Node) -> str:
        return str(node)

    def state(self, node: Node) -> str:
        facts = vars(node)
        if facts["last_error"] and (node.serving or not node.report):
            return f"The last rebuild failed: {facts['last_error']}"
        if not node.report:
            if facts["is_running"]:
                return "Being built"
            return "File lost: rebuild it" if node.file else "Waiting"
        if node.serving and facts["is_running"]:
            return "Serving while it is rebuilt"
        if node.serving and facts["is_waiting"]:
            return "Serving; a rebuild is waiting"
        return "Serving" if node.serving else "Built"

    @admin.display(description="XML", ordering="size")
    def text(self, node: Node) -> str:
        return filesizeformat(node.size)

    def concepts(self, node: Node) -> str | None:
        return f"{node.report['concepts']:,}" if node.report else None

    def regions(self, node: Node) -> str | None:
        return f"{node.report['regions']['clusters']:,}" if node.report else None

    @admin.display(description="alpha")
    def alpha(self, node: Node) -> float | None:
        return node.report["chosen"]["alpha"] if node.report else None

    @admin.display(ordering="seconds")
    def took(self, node: Node) -> str | None:
        return None if node.seconds is None else f"{node.seconds:.1f} s"
