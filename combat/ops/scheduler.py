"""Runs jobs at intervals, each in a thread. Only `serve` starts it."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Event, Thread

from django.db import close_old_connections, connections

from combat.live import db_errors

logger = logging.getLogger(__name__)

_GRACE_SECONDS = 5


@dataclass(frozen=True)
class Job:
    """A repeated task. Every process runs every job, so a job claims its work in the database."""

    name: str
    # The pause before each run, the first included.
    seconds: float
    # Its argument is set when the server stops, so that a long run can end early.
    run: Callable[[Event], None]


def _repeat(job: Job, stopping: Event) -> None:
    while not stopping.wait(job.seconds):
        try:
            job.run(stopping)
            # A connection to SQLite is kept, because opening one reads the whole schema.
            close_old_connections()
        except Exception as error:
            if isinstance(error, db_errors.DATABASE_ERRORS):
                db_errors.classify(error)
            else:
                logger.exception("The job %r failed, and will run again", job.name)
            with suppress(*db_errors.DATABASE_ERRORS):
                connections.close_all()
    connections.close_all()


@contextmanager
def running(jobs: Iterable[Job]) -> Iterator[None]:
    """Run the jobs during the block. A slow one holds up neither the others nor the exit."""
    stopping = Event()
    threads = [Thread(target=_repeat, args=(job, stopping), name=job.name, daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        deadline = time.monotonic() + _GRACE_SECONDS
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))
