"""The site as a WSGI application, for a server other than `xmlsearch serve`."""

from django.core.wsgi import get_wsgi_application
from django.db import connections

from xmlsearch.cli import configure_process
from xmlsearch.operations.prefix import under_prefix

configure_process()
application = under_prefix(get_wsgi_application())

from xmlsearch.storage.preparation import prepare  # noqa: E402  (needs the models loaded)

prepare()
connections.close_all()  # The server may fork next.
