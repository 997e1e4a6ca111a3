"""Readies the database and Redis before the server listens, or says what stands in the way."""

from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection

if TYPE_CHECKING:
    import psycopg

# Any number will do, so long as every process of this site uses the same.
MIGRATION_LOCK = 0x7469636B


def check_redis() -> None:
    if not settings.REDIS_URL:
        return
    import redis

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=5, socket_timeout=5) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        raise CommandError(
            f"Redis cannot be reached: {error}\nStart it, correct REDIS_URL, or unset that to do without."
        ) from error


def migrate() -> None:
    try:
        if settings.USES_SQLITE:
            _migrate()
        else:
            _migrate_postgresql()
    except DatabaseError as error:
        name = connection.settings_dict["NAME"]
        raise CommandError(f"The database {name} cannot be used: {error}") from error


def _migrate() -> None:
    call_command("migrate", interactive=False, verbosity=0)
    call_command("clearsessions")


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


def _migrate_postgresql() -> None:
    with connect_directly() as direct:
        # Processes that start together migrate in turn.
        direct.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        _migrate()
