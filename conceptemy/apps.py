from django.apps import AppConfig


class ConceptemyConfig(AppConfig):
    name = "conceptemy"
    verbose_name = "Conceptemy grouping"
