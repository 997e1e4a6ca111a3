"""`inspect`: what a file would import, as JSON."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from combat.management.base import TicktableCommand, blaming_file
from combat.services.core.decoding import ENCODINGS
from combat.transfer.formats import detection


class Command(TicktableCommand):
    help = "Print as JSON what a roster, Foundry actor, scene or map would import. Needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--encoding", choices=ENCODINGS, default="", help="(default: the likeliest)")

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        with blaming_file(path), path.open("rb") as file:
            data = file.read(detection.LARGEST_FILE + 1)
            imported = detection.read_file(data, encoding=options["encoding"], name=path.name)
        self.stdout.write(json.dumps(detection.describe(imported), indent=2))
