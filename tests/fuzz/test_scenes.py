"""A scene file is refused, or can be played."""

import json
from contextlib import suppress
from random import Random

from hypothesis import event

from combat.live import journal
from combat.services.core.errors import Malformed, Refused
from combat.services.core.scene_script import ScriptError, mismatches
from combat.services.core.simulation import blank_tally, initial_state
from combat.services.rulesets import read_scene
from tests.support.fuzzing import random_examples, rolled_back
from tests.support.sample_files import inspect
from tests.support.servers import ROOT
from tests.support.tables import scene_file

from .mutations import spoiled_bytes, spoiled_json
from .pages import answered, import_file, look_around, post

SCENES = [scene_file(path.stem) for path in sorted((ROOT / "combat" / "scenes").glob("*.json"))]


def scenes_of(ruleset):
    return [each for each in SCENES if each["ruleset"] == ruleset]


def spoiled_scene(chance, ruleset):
    scene = chance.choice(scenes_of(ruleset))
    if chance.random() < 0.5:
        scene = {name: value for name, value in scene.items() if name != "script"}
    if chance.random() < 0.3:
        # With every field that the file leaves to its default.
        scene = {**scene, "combatants": inspect(scene)["combatants"]}
    if chance.random() < 0.05:
        return spoiled_bytes(chance, json.dumps(scene).encode(chance.choice(["utf-8", "utf-16"])))
    return spoiled_json(chance, scene)


def read_or_none(data):
    with suppress(Malformed):
        return read_scene(data)


@random_examples(100)
def test_a_scene_that_is_read_replays_and_plays_a_bout(chance):
    read = read_or_none(spoiled_scene(chance, chance.choice(["cerberus", "cypher"])))
    event("read" if read else "refused")
    if not read:
        return
    with suppress(ScriptError):
        for step in read.ruleset.scripts.replay(read.scene):
            json.dumps([step.result, *mismatches(step.expect, step.result)])
    state = initial_state(read, {})
    try:
        tally = blank_tally(read, state)
    except Refused:
        return
    tally.add(read.ruleset.bots.play(state, Random(1)))


@random_examples(3)
def test_a_scene_that_is_read_begins_and_is_shown(fight, chance):
    while not read_or_none(data := spoiled_scene(chance, fight.campaign.ruleset)):
        pass
    with rolled_back(chance):
        journal.begin(fight.table, fight.gm.seat, data, chance.random() < 0.5)
        fight.gm.do("dashboard", on=1)
        look_around(fight)
        import_file(fight, data)
        for prepared in fight.campaign.preparations.all():
            answered(fight.gm.client.get(f"{fight.url}encounters/{prepared.key}/export"))
            start = {"do": f"start:{prepared.key}", "replaces": fight.table.current.encounter.key}
            post(fight.gm.client, f"{fight.url}encounters/", start)
            look_around(fight)
