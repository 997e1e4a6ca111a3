"""Putting a backup in the place of everything, in one transaction, under a running server or none."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.management import CommandError, call_command
from django.core.management.commands import migrate
from django.db import connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.models import AutoField, Model

from accounts.models import Campaign, User
from combat.live import backup_restores
from combat.ops import data_folder

from . import archive
from .databases import Schema, copy_rows, scratch_database


@dataclass(frozen=True)
class Backup:
    manifest: archive.Manifest
    database: Database
    campaigns: int


def _check(path: Path, database: Database) -> None:
    with database.cursor() as cursor:
        (integrity,) = cursor.execute("PRAGMA integrity_check(1)").fetchone()
    if integrity != "ok":
        raise CommandError(f"{path} is damaged: {integrity}")
    schema = Schema(database)
    if not schema.applied:
        raise CommandError(f"{path} holds no Ticktable database.")
    if schema.unknown:
        raise archive.newer_release_error(path, f"migration {schema.unknown}")
    database.check_constraints()


@contextmanager
def open_backup(path: Path) -> Iterator[Backup]:
    """Yield a copy of the backup, checked and migrated to this release. The site is not touched."""
    with tempfile.TemporaryDirectory(prefix="ticktable-restore-") as folder:
        file = Path(folder, archive.DATABASE)
        manifest = archive.unpack(path, file)
        with archive.reporting_errors(f"{path} is damaged"), scratch_database(file) as database:
            _check(path, database)
            call_command(migrate.Command(), interactive=False, verbosity=0)
            ContentType.objects.clear_cache()
            campaigns = Campaign.objects.count()
        with closing(database):
            yield Backup(manifest, database, campaigns)


def is_in_use() -> bool:
    tables = connection.introspection.table_names()
    return any(model._meta.db_table in tables and model._base_manager.exists() for model in (User, Campaign))


def _table(model: type[Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def _raise_sequences(models: list[type[Model]]) -> None:
    """Move PostgreSQL's sequences past every id, old or restored, as SQLite does by itself."""
    with connection.cursor() as cursor:
        for model in models:
            if isinstance(key := model._meta.pk, AutoField):
                cursor.execute(
                    f"SELECT setval(s, GREATEST(nextval(s), (SELECT MAX({key.column}) FROM {_table(model)})))"
                    " FROM pg_get_serial_sequence(%s, %s) s",
                    [_table(model), key.column],
                )


def restore(backup: Backup) -> Path | None:
    """Replace all rows. Return the path of a backup of what was there, if anything was."""
    # Every command locks its campaign first, and taking locks in its order avoids a deadlock.
    models = sorted(apps.get_models(include_auto_created=True), key=lambda model: model is not Campaign)
    postgresql = connection.vendor == "postgresql"
    with (
        archive.reporting_errors("Nothing was restored"),
        data_folder.changing_key() as change_key,
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        # On SQLite, any transaction shuts out all other writers.
        if postgresql:
            cursor.execute(f"LOCK TABLE {', '.join(map(_table, models))} IN EXCLUSIVE MODE")
        kept = archive.write(archive.new_path("before-restore")) if is_in_use() else None
        with backup_restores.restoring(backup.manifest.made):
            for model in models:
                cursor.execute(f"DELETE FROM {_table(model)}")
            copy_rows(models, backup.database, connection)
            if postgresql:
                _raise_sequences(models)
        # Before the commit, because that is a server's sign to read the key again.
        change_key(backup.manifest.secret_key)
    return kept
