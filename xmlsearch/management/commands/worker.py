from typing import Any

from xmlsearch.jobs.worker import work
from xmlsearch.management.base import DataCommand


class Command(DataCommand):
    help = "Run a Celery worker without the site. Any number may share a data folder."
    requires_system_checks = ("xmlsearch",)

    def handle(self, **_: Any) -> None:
        work()
