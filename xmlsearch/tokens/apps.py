from django.apps import AppConfig


class TokensConfig(AppConfig):
    name = "xmlsearch.tokens"
    label = "xmlsearch_tokens"
    verbose_name = "API"
