"""The nodes of the hierarchy. Like their files, they are derived and can all be built again."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db import models

from xmlsearch.models import Collection, Job
from xmlsearch.storage.folder import locate


@dataclass
class _Reported:
    report: dict[str, Any]


class Node(models.Model):
    collection = models.ForeignKey(
        Collection, models.CASCADE, null=True, related_name="nodes", help_text="None for the site."
    )
    key = models.CharField(max_length=32, unique=True, help_text="A hash of all that is below it.")
    level = models.IntegerField(help_text="0 for a leaf.")
    members = models.JSONField(help_text="A leaf's pieces, or the keys of a node's children.")
    size = models.BigIntegerField(help_text="Bytes of XML.")
    serving = models.BooleanField(default=False, help_text="The published root of its tree.")
    # Of the site's root: the name of each collection in it, and the file of that one's root.
    sources = models.JSONField(default=dict)

    file = models.CharField(max_length=200, blank=True, help_text="Empty until it is built.")
    built = models.DateTimeField(null=True, blank=True)
    seconds = models.FloatField(null=True, blank=True)

    class Meta:
        verbose_name = "neighborhood"
        ordering = ("collection", "-level", "pk")

    def __str__(self) -> str:
        part = "" if self.serving else f", {'node' if self.level else 'leaf'} {self.key[:6]}"
        return f"{self.collection or 'Whole site'}{part}"

    @cached_property
    def report(self) -> dict[str, Any]:
        """Its measures, from its file. Empty if it has none that can be read."""
        from sloc.storage import Unreadable, load

        try:
            return load(locate(self.file), _Reported).report if self.file else {}
        except Unreadable:
            return {}


def follow_visibility(**_: Any) -> None:
    """Have the site's node rebuilt when a collection turns private or public, or is deleted."""
    built = Collection.objects.exclude(neighborhood="")
    public = set(built.filter(private=False).values_list("name", flat=True))
    site = Node.objects.filter(collection=None, serving=True).first()
    sources = set(site.sources if site else ())
    if sources - public:
        Node.objects.filter(collection=None).delete()
    if sources != (public if len(public) > 1 else set()) and (any_one := built.first()):
        Job.objects.request(Job.Kind.NEIGHBORHOOD, any_one)
