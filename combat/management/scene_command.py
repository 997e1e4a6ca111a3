"""What the commands that take a scene file share."""

from argparse import ArgumentParser
from pathlib import Path

from django.core.management.base import BaseCommand, CommandError

from combat.management.base import MALFORMED
from combat.services.core.errors import Malformed
from combat.services.core.scene_file import LARGEST_FILE
from combat.services.rulesets import SceneFile, read_scene


class SceneCommand(BaseCommand):
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("scene", type=Path, help="a scene file")

    def load_scene(self, path: Path) -> SceneFile:
        try:
            with path.open("rb") as file:
                scene_file = read_scene(file.read(LARGEST_FILE + 1))
        except OSError as error:
            raise CommandError(f"{path}: {error.strerror}", returncode=MALFORMED) from None
        except Malformed as error:
            raise CommandError(f"{path}: {error}", returncode=MALFORMED) from None
        for warning in scene_file.warnings:
            self.stderr.write(f"{path}: {warning}")
        return scene_file

    def write_text(self, text: str) -> None:
        # A console that lacks an arrow or an accent should still get the rest.
        encoding = getattr(self.stdout, "encoding", None) or "utf-8"
        self.stdout.write(text.encode(encoding, "replace").decode(encoding))
