"""`replay`: plays a scene's script, and checks what it expects."""

import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from combat.management.base import FAILED, SceneCommand
from combat.services.core.interfaces import Line
from combat.services.core.scene_script import ScriptError, mismatches


class Command(SceneCommand):
    help = "Play a scene's script, print its chronicle and check what it expects. Needs no database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print only the result of each step, as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        scene_file = self.load_scene(options["scene"])
        results: list[dict[str, Any]] = []
        failures: list[str] = []
        scripts = scene_file.ruleset.scripts
        try:
            for number, step in enumerate(scripts.replay(scene_file.scene) if scripts else (), 1):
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

    def _print(self, lines: list[Line]) -> None:
        for line in lines:
            if line.tone == "heading":
                self.write_text(f"\n{line.text}")
            else:
                self.write_text("\n      ".join([f"  {line.text}", *line.working]))
