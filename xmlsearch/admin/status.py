"""A job's state in a few words."""

from typing import NamedTuple

from django.utils.html import format_html
from django.utils.safestring import SafeString

from xmlsearch.models import Job


class Status(NamedTuple):
    text: str
    tone: str  # good, busy, warning, bad or quiet: a class in admin-site.css

    def badge(self, key: str, link: str = "") -> SafeString:
        """admin-live.js keeps it current while anything on the page is busy."""
        text = format_html('<a href="{}">{}</a>', link, self.text) if link else self.text
        return format_html(
            '<span id="status-{}" data-live><span class="badge {}">{}</span></span>',
            key,
            self.tone,
            text,
        )


def status_of(job: Job) -> Status:
    if job.state == Job.State.WAITING:
        return Status("Waiting", "busy")
    if job.state == Job.State.RUNNING:
        return Status(f"Running, {job.progress:.0%}", "busy")
    if job.state == Job.State.FAILED:
        return Status("Failed", "bad")
    if refused := job.report.get("counts", {}).get("refused"):
        return Status(f"Done, {refused:,} refused", "warning")
    return Status("Done", "good")
