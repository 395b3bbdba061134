"""Work that runs beside the site, on Celery.

A job is a row in the database, and whoever runs it holds a file lock. Celery messages only point at
rows, so a message that is lost is sent again and one that comes twice finds nothing to do. A job
may be run again after a crash, so each kind must be safe to repeat.
"""

from collections.abc import Callable

# Told the share of the work that is done, from 0 to 1.
type Progress = Callable[[float], None]
