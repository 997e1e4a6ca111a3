"""Checks Redis, and checks and migrates the database, before the server listens."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

import redis
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection

from . import data_folder
from .backups.databases import Schema

if TYPE_CHECKING:
    import psycopg

# Any number will do, so long as every process of this site uses the same.
MIGRATION_LOCK = 0x7469636B


def check_redis() -> None:
    if not settings.REDIS_URL:
        return
    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=5, socket_timeout=5) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        raise CommandError(
            f"Redis cannot be reached: {error}\nStart it, correct REDIS_URL, or unset that to do without."
        ) from error


def schema() -> Schema:
    with _checked_connection():
        return Schema(connection)


def refuse_newer(found: Schema) -> None:
    if found.unknown:
        raise CommandError(
            f"The database {connection.settings_dict['NAME']} is from a newer release of Ticktable "
            f"(migration {found.unknown}).\nInstall that release again, or restore an earlier backup "
            "into an empty data folder or database."
        )


def migrate() -> None:
    with _checked_connection() as direct:
        if direct:
            # Processes that start together migrate in turn.
            direct.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        call_command("migrate", interactive=False, verbosity=0)
        call_command("clearsessions")
    try:
        data_folder.update_moved_marker()
    except OSError as error:
        raise CommandError(f"{data_folder.moved_marker()} cannot be changed: {error.strerror}.") from error


@contextmanager
def _checked_connection() -> Iterator[Any]:
    """Yield a separate connection to PostgreSQL, or None on SQLite, and explain any database error."""
    try:
        with nullcontext() if connection.vendor == "sqlite" else connect_directly() as direct:
            yield direct
    except DatabaseError as error:
        raise CommandError(
            f"The database {connection.settings_dict['NAME']} cannot be used: {error}\n"
            "If it is damaged, restore a backup into an empty data folder or database."
        ) from error


def connect_directly() -> "psycopg.Connection[Any]":
    import psycopg

    # The pool would retry until it timed out, and then not say why.
    try:
        return psycopg.connect(**connection.get_connection_params(), autocommit=True)
    except psycopg.Error as error:
        raise CommandError(
            f"PostgreSQL cannot be reached: {error}\n"
            "Start it, correct DATABASE_URL, or unset that to use SQLite."
        ) from error
