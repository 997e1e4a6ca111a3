"""`backup`: the whole site in one file, while people play."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from combat.management.base import TicktableCommand
from combat.ops import data_folder, startup
from combat.ops.backups import archive


class Command(TicktableCommand):
    help = "Writes everything on this site to one private file. People can play meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", nargs="?", type=Path, metavar="FILE", help="(default: a new one in the data folder)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        path: Path | None = options["file"]
        name = connection.settings_dict["NAME"]
        if settings.USES_SQLITE and data_folder.moved_marker().exists():
            raise CommandError(
                f"This site has moved to PostgreSQL, so {name} is out of date. Set DATABASE_URL as the "
                f"server has it. To back up the old file all the same, delete {data_folder.moved_marker()}."
            )
        # Connecting to SQLite would make an empty database, and hide a mistyped folder.
        if (settings.USES_SQLITE and not Path(name).exists()) or not startup.schema().applied:
            raise CommandError(f"There is no site in {name} to back up. Check --data or DATABASE_URL.")
        if path and path.exists():
            raise CommandError(f"{path} exists already. Name a new file.")
        self.stdout.write(f"Backed up to {archive.write(path or archive.new_path('ticktable'))}")
        self.stdout.write("It holds the secret key and everyone's sessions, so keep it private.")
