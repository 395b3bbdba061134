from django.apps import AppConfig


class SlocConfig(AppConfig):
    name = "sloc"
    verbose_name = "sLoc"
