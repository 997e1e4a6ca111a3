"""`restore`: a backup in the place of the whole site."""

import sys
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from combat.management.base import TicktableCommand
from combat.ops import data_folder, startup
from combat.ops.backups import archive, restoring
from combat.services.core.wording import counted


class Command(TicktableCommand):
    help = "Replaces everything on this site with a backup, and keeps a backup of what it replaces."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a file that `backup` wrote")
        parser.add_argument("--yes", action="store_true", help="replace what is there without asking")

    def handle(self, *args: Any, **options: Any) -> None:
        with restoring.open_backup(options["file"]) as backup:
            what = f"{counted(backup.campaigns, 'campaign')} as of {backup.manifest.made:%Y-%m-%d %H:%M} UTC"
            data_folder.prepare()
            startup.refuse_newer(startup.schema())
            if not options["yes"] and restoring.is_in_use():
                database = connection.settings_dict["NAME"]
                _confirm(f"This replaces everything in the database “{database}” with {what}.")
            startup.migrate()
            kept = restoring.restore(backup)
        self.stdout.write(f"Restored {what}.")
        if kept:
            self.stdout.write(f"What it replaced is in {kept}")
        if backup.manifest.secret_key != settings.SECRET_KEY:
            self.stdout.write(
                "TICKTABLE_SECRET_KEY is not the backup's key, so everyone is signed out. To let them keep "
                f"their seats, set it to the secret_key in the zip's {archive.MANIFEST} and restart."
            )


def _confirm(warning: str) -> None:
    if not sys.stdin.isatty():
        raise CommandError(f"{warning} There is no terminal to ask on, so add --yes to go ahead.")
    with suppress(EOFError, KeyboardInterrupt):
        if input(f"{warning} Type yes to go ahead: ").strip().lower() == "yes":
            return
    raise CommandError("Nothing was restored.")
