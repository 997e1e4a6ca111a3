"""Queues and cancels simulations, and finds the caveats that their page shows."""

import json
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from combat.encounters import scene_builder
from combat.models import HouseRules, Preparation, Simulation
from combat.models.table import Table
from combat.services.core.errors import Malformed, Refused
from combat.services.core.simulation import blank_tally, initial_state
from combat.services.rulesets import RULESETS, SceneFile, read_scene

LONGEST_QUEUE = 20


@dataclass(frozen=True)
class Caveats:
    """What to bear in mind about a simulation's figures."""

    # The PCs who start hurt or spent.
    worn: list[str]
    unused: list[str]
    outdated: bool


def _unfinished() -> QuerySet[Simulation]:
    return Simulation.objects.filter(status__in=Simulation.UNFINISHED)


def latest(preparation: Preparation) -> Simulation | None:
    return Simulation.objects.filter(preparation=preparation).defer("scene").first()


def count_ahead(simulation: Simulation) -> int:
    return _unfinished().filter(pk__lt=simulation.pk).count()


def _parse(scene: dict[str, Any]) -> SceneFile:
    try:
        return read_scene(json.dumps(scene, ensure_ascii=False).encode())
    except Malformed as error:
        raise Refused(f"The encounter can't be played: {error}") from None


def _with_rested_party(scene: dict[str, Any]) -> dict[str, Any]:
    """Return the scene with the party's wounds and spending undone."""
    ruleset = RULESETS[scene["ruleset"]]
    restored = set(ruleset.carried_fields) - set(ruleset.lasting_fields)
    combatants = [
        fields if role.npc else {name: value for name, value in fields.items() if name not in restored}
        for role, fields in zip(_parse(scene).scene.roles, scene["combatants"], strict=True)
    ]
    return {**scene, "combatants": combatants}


def _build_scene(table: Table, preparation: Preparation, rested: bool) -> dict[str, Any]:
    # A new title doesn't outdate a simulation.
    scene = {**scene_builder.build_scene(table, preparation), "title": "A test"}
    if all(not each.character or not each.present for each in scene_builder.load_participants(preparation)):
        raise Refused("There is no party to test. Add a character first.")
    return _with_rested_party(scene) if rested else scene


def enqueue(table: Table, preparation: Preparation, *, runs: int, seed: int, rested: bool) -> None:
    """Queue a simulation in place of this encounter's last. The table must be locked."""
    scene, house_rules = _build_scene(table, preparation, rested), HouseRules.chosen_in(table.campaign)
    scene_file = _parse(scene)
    blank_tally(scene_file, initial_state(scene_file, house_rules))
    if other := _unfinished().filter(preparation__campaign=table.campaign).first():
        raise Refused(f"“{other.preparation.title}” is being tested. Wait for that, or cancel it.")
    if _unfinished().count() >= LONGEST_QUEUE:
        raise Refused(
            f"{LONGEST_QUEUE} tests are waiting on this server already. Try again in a few minutes."
        )
    Simulation.objects.filter(preparation=preparation).delete()
    text = json.dumps(scene, ensure_ascii=False)
    Simulation.objects.create(
        preparation=preparation, scene=text, house_rules=house_rules, runs=runs, seed=seed, rested=rested
    )


def cancel(preparation: Preparation) -> None:
    _unfinished().filter(preparation=preparation).update(status=Simulation.Status.CANCELLED)


def find_caveats(table: Table, preparation: Preparation, simulation: Simulation) -> Caveats:
    """Compare the simulated scene with today's. Raise `Refused` if it can no longer be read."""
    ruleset, scene = table.ruleset, json.loads(simulation.scene)
    state = initial_state(_parse(scene), simulation.house_rules)
    fresh = ruleset.carried(initial_state(_parse(_with_rested_party(scene)), simulation.house_rules))
    names = ruleset.roster(state)
    worn = [names[who] for who, carried in ruleset.carried(state).items() if carried != fresh[who]]
    try:
        today = _parse(_build_scene(table, preparation, simulation.rested))
        outdated = state != initial_state(today, HouseRules.chosen_in(table.campaign))
    except Refused:
        outdated = True
    return Caveats(worn, ruleset.require_bots().unused_abilities(state), outdated)
