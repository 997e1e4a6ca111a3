"""The dice of a live fight."""

from random import SystemRandom
from typing import Any

from django.conf import settings

from combat.models import Encounter
from combat.services.resolution import Source, Throw
from combat.services.rulesets import read_scene


class TableDice(Source):
    """The operating system's dice, after any that an undo kept. It notes what it hands out."""

    def __init__(self, encounter: Encounter, state: Any) -> None:
        super().__init__(SystemRandom())
        self.kept: dict[str, int] = dict(encounter.kept_dice)
        self.thrown: dict[str, int] = {}
        self._fresh = Source(self.generator)
        # Only the server's environment can switch this on.
        if settings.SCRIPTED_DICE and encounter.scene:
            read = read_scene(bytes(encounter.scene.data))
            thrown = [key for dice in encounter.entries.values_list("dice", flat=True) for key in dice]
            self._fresh = read.ruleset.scripted_source(read.scene, state, self.generator, thrown)

    def face(self, throw: Throw) -> int:
        self.thrown[throw.key] = self.kept.pop(throw.key, 0) or self._fresh.face(throw)
        return self.thrown[throw.key]
