"""Which migrations a database has had, and moving its rows to another."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from django.db.utils import ConnectionHandler

_BATCH, _SOURCE = 100, "backup source"


class Schema:
    def __init__(self, database: Database) -> None:
        executor = MigrationExecutor(database)
        loader = executor.loader
        squashed = {old for each in loader.replacements.values() for old in each.replaces}
        self.applied = set(loader.applied_migrations)
        self.pending = bool(executor.migration_plan(loader.graph.leaf_nodes()))
        # Only a newer release can have made these.
        self.unknown = ", ".join(sorted(map(".".join, self.applied - set(loader.graph.nodes) - squashed)))


@contextmanager
def scratch_database(file: Path) -> Iterator[Database]:
    """Make a file this thread's default database, so that no migration can reach the real one."""
    options = {"ENGINE": "django.db.backends.sqlite3", "NAME": file}
    options |= {"OPTIONS": {"init_command": "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF"}}
    real, scratch = connections[DEFAULT_DB_ALIAS], ConnectionHandler({"default": options})["default"]
    connections[DEFAULT_DB_ALIAS] = scratch
    try:
        yield scratch
    finally:
        connections[DEFAULT_DB_ALIAS] = real
        scratch.close()


def copy_rows(models: Iterable[type[Model]], source: Database, target: Database) -> None:
    """Copy rows within the target's transaction. Unlike `save`, keep time stamps and send no signal."""
    quote = target.ops.quote_name
    connections[_SOURCE] = source
    try:
        for model in models:
            fields: Any = [
                each for each in model._meta.get_fields() if each.concrete and not each.many_to_many
            ]
            columns, marks = ", ".join(quote(each.column) for each in fields), ", ".join(["%s"] * len(fields))
            names = [each.attname for each in fields]
            rows = model._base_manager.using(_SOURCE).order_by().values_list(*names)
            values: Any = (
                [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
                for row in rows.iterator(_BATCH)
            )
            with target.cursor() as cursor:
                cursor.executemany(
                    f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})", values
                )
    finally:
        del connections[_SOURCE]


def snapshot(file: Path) -> None:
    """Copy the database as of one moment into a SQLite file, without making any writer wait."""
    live = connections[DEFAULT_DB_ALIAS]
    if live.vendor == "sqlite":
        with closing(sqlite3.connect(live.settings_dict["NAME"], timeout=20)) as reader:
            reader.execute("VACUUM INTO ?", [str(file)])
        return
    # The site may not have been migrated to this release yet.
    applied = Schema(live).applied
    with closing(live.copy()) as source, scratch_database(file) as target:
        source.set_autocommit(False)
        with source.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        executor = MigrationExecutor(target)
        steps = executor.migration_plan(executor.loader.graph.leaf_nodes())
        plan = [(step, back) for step, back in steps if (step.app_label, step.name) in applied]
        models = executor.migrate([], plan).apps.get_models(include_auto_created=True)
        with transaction.atomic():
            copy_rows(models, source, target)
        source.rollback()
