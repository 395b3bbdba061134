"""The Celery application. Its tasks are in xmlsearch.jobs.worker."""

from celery import Celery
from django.conf import settings

RUN_JOB = "xmlsearch.run_job"
ASSIST = "xmlsearch.assist"

# Jobs wait in the database, so one machine needs no broker beyond its worker's own memory.
app = Celery("xmlsearch", broker=settings.REDIS_URL or "memory://localhost/", fixups=[])
app.conf.update(
    task_default_queue="xmlsearch",
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # Senders give up at once, because they will send again.
    broker_transport_options={"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 10}
    if settings.REDIS_URL
    else {"polling_interval": 0.05},
)
