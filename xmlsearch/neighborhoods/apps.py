from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save


class NeighborhoodsConfig(AppConfig):
    name = "xmlsearch.neighborhoods"
    verbose_name = "Suggestions and topics"

    def ready(self) -> None:
        from xmlsearch.models import Collection
        from xmlsearch.neighborhoods.models import follow_visibility

        post_save.connect(follow_visibility, Collection)
        post_delete.connect(follow_visibility, Collection)
