from django.apps import AppConfig


class XmlsearchConfig(AppConfig):
    name = "xmlsearch"
    verbose_name = "XML search"

    def ready(self) -> None:
        from xmlsearch import checks  # noqa: F401  (importing registers them)
