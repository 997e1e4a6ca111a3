import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from combat.services.errors import Malformed
from combat.services.ruleset import Line
from combat.services.rulesets import SceneFile, read_scene
from combat.services.scene import LARGEST_FILE
from combat.services.script import ScriptError, mismatches

FAILED, MALFORMED = 1, 2


class Command(BaseCommand):
    help = "Play a scene's script, print its chronicle and check what it expects. Needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("scene", type=Path, help="a scene file")
        parser.add_argument("--json", action="store_true", help="print only the result of each step, as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        read = self._read(options["scene"])
        results: list[dict[str, Any]] = []
        failures: list[str] = []
        try:
            for number, step in enumerate(read.ruleset.replay(read.scene), 1):
                results.append(step.result)
                failures += [f"step {number}: {each}" for each in mismatches(step.expect, step.result)]
                if not options["json"]:
                    self._print(step.lines)
        except ScriptError as error:
            failures.append(f"step {len(results) + 1}: {error}")
        if options["json"]:
            self.stdout.write(json.dumps({"steps": results}))
        if failures:
            raise CommandError("\n".join(failures), returncode=FAILED)

    def _read(self, path: Path) -> SceneFile:
        try:
            with path.open("rb") as file:
                read = read_scene(file.read(LARGEST_FILE + 1))
        except OSError as error:
            raise CommandError(f"{path}: {error.strerror}", returncode=MALFORMED) from None
        except Malformed as error:
            raise CommandError(f"{path}: {error}", returncode=MALFORMED) from None
        for warning in read.warnings:
            self.stderr.write(f"{path}: {warning}")
        return read

    def _print(self, lines: list[Line]) -> None:
        # A console that lacks an arrow or an accent should still get the rest.
        encoding = getattr(self.stdout, "encoding", None) or "utf-8"
        for line in lines:
            text = (
                f"\n{line.text}"
                if line.tone == "heading"
                else "\n      ".join([f"  {line.text}", *line.working])
            )
            self.stdout.write(text.encode(encoding, "replace").decode(encoding))
