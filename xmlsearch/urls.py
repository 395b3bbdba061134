from django.contrib import admin
from django.urls import include, path

from xmlsearch.operations.first_admin import create_first_admin

urlpatterns = [
    path("", include("xmlsearch.web.urls")),
    path("admin/", admin.site.urls),
    path("setup/<token>/", create_first_admin, name="first-admin"),
]

handler400 = "xmlsearch.web.errors.bad_request"
handler403 = "xmlsearch.web.errors.forbidden"
handler404 = "xmlsearch.web.errors.not_found"
