"""Where a live fight's new dice come from."""

from random import Random, SystemRandom

from django.conf import settings

from combat.models.table import Running
from combat.services.resolution import Source
from combat.services.rulesets import read_scene


def fresh_dice(running: Running) -> Source:
    encounter = running.encounter
    # Only the server's environment can switch this on.
    if not (settings.SCRIPTED_DICE and encounter.scene):
        return Source(SystemRandom())
    read = read_scene(bytes(encounter.scene.data))
    thrown = [key for dice in encounter.entries.values_list("dice", flat=True) for key in dice]
    # The dice that the script lacks are repeatable too, so that a test never depends on luck.
    return read.ruleset.scripted_source(read.scene, running.state, Random(encounter.version), thrown)
