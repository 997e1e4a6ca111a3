"""The entry point of both `manage.py` and the installed `ticktable`."""

import argparse
import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from config import data


def add_serve_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", help="the port to listen on (default: 8000)")
    parser.add_argument("--data", metavar="DIR", help="the folder for the database and the secret key")
    parser.add_argument(
        "--lan", action="store_const", const="true", help="let other devices on this network connect"
    )
    parser.add_argument(
        "--public-url", metavar="URL", help="the address of the tunnel or HTTPS proxy that leads here"
    )


def serve_environment(arguments: list[str]) -> dict[str, str]:
    """The variables that serve's flags stand for. Settings load before a command parses its flags."""
    parser = argparse.ArgumentParser(prog="ticktable serve", add_help=False)
    add_serve_flags(parser)
    flags = vars(parser.parse_known_args(arguments)[0])
    return {f"TICKTABLE_{name.upper()}": value for name, value in flags.items() if value is not None}


def main() -> None:
    command, arguments = "".join(sys.argv[1:2]), sys.argv[2:]
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    if command == "serve":
        os.environ.update(serve_environment(arguments))
    try:
        # Load the settings here: Django would bury a bad one under "Unknown command".
        settings.INSTALLED_APPS  # noqa: B018
        if command == "migrate" and not {"-h", "--help"} & set(arguments):
            data.prepare()
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"Ticktable cannot start. {error}")
