from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from xmlsearch.web import (
    api,
    document,
    document_lists,
    export,
    manage_api,
    results,
    structure,
    topics,
)

urlpatterns = [
    path("", results.search_page, name="search"),
    path("api/search", api.grouped, name="api-search"),  # early: patterns are tried in order
    path("structure", structure.structure_page, name="structure"),
    path("topics", topics.topics_page, name="topics"),
    path("export.<str:extension>", export.export, name="export"),
    path("collections/<str:collection>/documents", document_lists.files_page, name="documents"),
    path(
        "collections/<str:collection>/documents/<path:name>",
        document.document_page,
        name="document",
    ),
    path("collections/<str:collection>/originals/<path:name>", document.original, name="original"),
    path("api/hits", api.listed, {"per_record": False}, name="api-hits"),
    path("api/records", api.listed, {"per_record": True}, name="api-records"),
    path("api/concordance", api.concordance, name="api-concordance"),
    path("api/counts", api.counts, name="api-counts"),
    path("api/tags", api.tags, name="api-tags"),
    path("api/words", api.words, name="api-words"),
    path("api/collections", api.collections, name="api-collections"),
    path("api/structure", api.structure, name="api-structure"),
    path("api/topics", topics.topics_json, name="api-topics"),
    path("api/export.<str:extension>", export.export, name="api-export"),
    path("api/openapi.json", api.description, name="api-description"),
    path("api/collections/<str:collection>", manage_api.collection, name="api-collection"),
    path("api/collections/<str:collection>/files", manage_api.files, name="api-files"),
    path("api/collections/<str:collection>/files/<path:name>", manage_api.file, name="api-file"),
    path("api/collections/<str:collection>/documents", document_lists.files, name="api-documents"),
    path(
        "api/collections/<str:collection>/documents/<path:name>",
        document_lists.record,
        name="api-document",
    ),
    path("api/jobs/<int:job_id>", manage_api.job, name="api-job"),
    path("login", LoginView.as_view(template_name="login.html", next_page="search"), name="login"),
    path("logout", LogoutView.as_view(next_page="search"), name="logout"),
]
