from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from xmlsearch.web import api, results

urlpatterns = [
    path("", results.search_page, name="search"),
    path("api/search", api.search_hits, name="api-search"),
    path("login", LoginView.as_view(template_name="login.html", next_page="search"), name="login"),
    path("logout", LogoutView.as_view(next_page="search"), name="logout"),
]
