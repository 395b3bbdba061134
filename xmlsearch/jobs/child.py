"""The process that does one task for a worker. Importing this sets Django up.

A task has a process of its own so that it can start a pool, gives all its memory back, and cannot
take the worker down. The processes are forked from a server that has imported this already.
"""

import os

import django
from django.apps import apps

from xmlsearch.cli import configure_process

if not apps.ready:
    configure_process()
    django.setup()

from xmlsearch.jobs import pool, runner
from xmlsearch.jobs.processes import follow_parent
from xmlsearch.storage.drafts import Draft


def run_job(job_id: int, is_background: bool) -> None:
    follow_parent()
    if is_background:
        os.nice(10)
    runner.run_job(job_id)


def assist(token: str) -> None:
    follow_parent()
    pool.assist(Draft(token))
