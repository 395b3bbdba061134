from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    default_site = "xmlsearch.admin.site.Site"

    def ready(self) -> None:
        super().ready()
        # Importing registers them.
        from xmlsearch.admin import accounts, collections, documents, jobs, neighborhoods, tokens  # noqa: F401
