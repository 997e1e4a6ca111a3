"""Stops start-up if another server uses this database without Redis, or with another secret key."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from django.conf import settings
from django.core.management import CommandError

from . import startup

# Advisory locks of PostgreSQL. Any numbers will do, so long as every release uses the same.
SERVING, KEYS = 0x74696301, 0x74696302
# Long enough for a process that has just been killed to let go.
WAIT_SECONDS = 2
HINT = "To run several processes, give them all the same DATABASE_URL and REDIS_URL: see docs/hosting.md."
OTHER_KEYS = """
SELECT 1 FROM pg_locks JOIN pg_database ON pg_database.oid = database
WHERE datname = current_database() AND locktype = 'advisory' AND classid = %s AND objid <> %s
"""


def acquire() -> AbstractContextManager[None]:
    """Take the lock, or raise `CommandError`. The system releases it however the process ends."""
    return _lock_data_folder() if settings.USES_SQLITE else _lock_postgresql()


@contextmanager
def _lock_data_folder() -> Iterator[None]:
    # An empty database, because SQLite knows how to lock a file on every system.
    file = settings.DATA_DIR / "serving.lock"
    try:
        lock = sqlite3.connect(file, timeout=WAIT_SECONDS, isolation_level=None)
        lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise CommandError(f"{file} cannot be locked: {error}.") from error
        raise CommandError(
            f"Ticktable is running already on the data folder {settings.DATA_DIR}, and a second process "
            f"would not see its players.\nStop that one, or choose another folder with --data.\n{HINT}"
        ) from None
    with closing(lock):
        yield


@contextmanager
def _lock_postgresql() -> Iterator[None]:
    from psycopg.errors import LockNotAvailable

    fingerprint = int.from_bytes(hashlib.sha256(settings.SECRET_KEY.encode()).digest()[:3])
    with closing(startup.connect_directly()) as direct:
        # The keepalives release the lock of a machine that has lost its power.
        direct.execute(
            f"SET lock_timeout = '{WAIT_SECONDS}s'; SET tcp_keepalives_idle = 15; "
            "SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
        )
        take = "pg_advisory_lock_shared" if settings.REDIS_URL else "pg_advisory_lock"
        try:
            direct.execute(f"SELECT {take}(%s)", [SERVING])
        except LockNotAvailable:
            raise CommandError(
                "Ticktable is running already on this database, and unless both processes have Redis, "
                f"neither would see the other's players.\n{HINT}"
            ) from None
        direct.execute("SELECT pg_advisory_lock_shared(%s, %s)", [KEYS, fingerprint])
        if direct.execute(OTHER_KEYS, [KEYS, fingerprint]).fetchone():
            raise CommandError(
                "Another process serves this database with a different secret key, so each would sign out "
                "the other's players.\nGive them all the same TICKTABLE_SECRET_KEY, or the same data folder."
            )
        yield
