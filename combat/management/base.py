"""What the commands of `ticktable` have in common."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandParser

# Exit statuses.
FAILED, MALFORMED = 1, 2


def add_serve_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--port", help="the port to listen on (default: 8000)")
    parser.add_argument("--data", metavar="DIR", help="the folder for the database and the secret key")
    parser.add_argument(
        "--lan", action="store_const", const="true", help="let other devices on this network connect"
    )
    parser.add_argument(
        "--public-url", metavar="URL", help="the address of the tunnel or HTTPS proxy that leads here"
    )


class TicktableCommand(BaseCommand):
    # They still work, but are of use only to a developer.
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        epilog = "Every command takes --data DIR, the folder for the database and the secret key."
        return super().create_parser(prog_name, subcommand, epilog=epilog, **kwargs)
