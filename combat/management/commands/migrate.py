"""Django's `migrate`, which here backs up SQLite first and refuses a newer release's database."""

from typing import Any

from django.core.management.commands import migrate
from django.db import connection

from combat.ops import startup
from combat.ops.backups import archive

KEPT = 5


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        schema = startup.schema()
        startup.refuse_newer(schema)
        changes = (schema.pending or options["migration_name"]) and not (
            options["plan"] or options["check_unapplied"]
        )
        if changes and schema.applied and connection.vendor == "sqlite":
            self._back_up(f"before-migration-{len(schema.applied):03}")
        super().handle(*args, **options)

    def _back_up(self, label: str) -> None:
        path = archive.write(archive.new_path(label))
        self.stdout.write(f"The database is about to be upgraded. It is backed up in {path}")
        # One for each schema, or a migration that fails at every start would push out all the others.
        for retried in set(path.parent.glob(f"{label}-*.zip")) - {path}:
            retried.unlink()
        for old in sorted(set(path.parent.glob("before-migration-*.zip")) - {path})[: 1 - KEPT]:
            old.unlink()
