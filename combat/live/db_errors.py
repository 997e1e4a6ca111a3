"""Failures that play must outlast: a database that is locked, full or away, and our own errors."""

import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connections, transaction

logger = logging.getLogger(__name__)

DATABASE_ERRORS = (OperationalError, InterfaceError)
LOCKED, FULL, AWAY = "is locked by other work", "is full", "isn't answering"

# By SQLite's primary result code, or PostgreSQL's SQLSTATE.
_TROUBLES = {5: LOCKED, 6: LOCKED, 13: FULL, "55P03": LOCKED, "40P01": LOCKED, "53100": FULL}
# A quota or a limit on file sizes makes SQLite report a failed write, and not a full disk.
_WRITE_FAILURES = (sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
# Many tables share a thread. A refusal must also come before the page tires, and sends again.
_WAIT_MS, _SHORT_WAIT_MS = 2500, 50
_REMEMBERED_SECONDS = {LOCKED: 10, FULL: 10, AWAY: 1}
_QUIET_SECONDS = 30

_met: dict[str, float] = {}
_logged: dict[str, float] = {}


def report(what: str) -> None:
    """For an `except` that catches a bug of ours, and goes on."""
    logger.exception("%s failed", what)


def trouble_of(error: Exception) -> str:
    """What is wrong with the database. It is remembered for a while, and logged once in a while."""
    cause, now = error.__cause__, time.monotonic()
    sqlite_code = getattr(cause, "sqlite_errorcode", 0)
    code = getattr(cause, "sqlstate", None) or sqlite_code & 0xFF
    trouble = FULL if sqlite_code in _WRITE_FAILURES else _TROUBLES.get(code, AWAY)
    _met[trouble] = now
    if now > _logged.get(trouble, -_QUIET_SECONDS) + _QUIET_SECONDS:
        _logged[trouble] = now
        logger.error("The database %s: %s", trouble, error)
    return trouble


def lately(trouble: str) -> bool:
    met = _met.get(trouble)
    return met is not None and time.monotonic() < met + _REMEMBERED_SECONDS[trouble]


def _limit_waiting() -> None:
    """A statement is sent only to a new connection, or when the limit changes."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    database.ensure_connection()
    raw = database.connection
    if database.vendor == "sqlite":
        limit = raw, _SHORT_WAIT_MS if lately(LOCKED) else _WAIT_MS
        if getattr(database, "wait_limit", None) != limit:
            raw.execute(f"PRAGMA busy_timeout = {limit[1]}")
            database.wait_limit = limit
    elif not hasattr(raw, "wait_limit"):
        with database.wrap_database_errors:
            raw.execute(f"SET lock_timeout = {2 * _WAIT_MS}")
        raw.wait_limit = True


@contextmanager
def brief_transaction() -> Iterator[None]:
    """It gives up on a lock soon, and at once if the last one had to."""
    _limit_waiting()
    with transaction.atomic():
        yield
    _met.pop(LOCKED, None)
