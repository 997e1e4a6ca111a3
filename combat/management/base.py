"""What the commands of `ticktable` have in common."""

from typing import Any

from django.core.management import BaseCommand, CommandParser


class TicktableCommand(BaseCommand):
    # They still work, but are of use only to a developer.
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        epilog = "Every command takes --data DIR, the folder for the database and the secret key."
        return super().create_parser(prog_name, subcommand, epilog=epilog, **kwargs)
