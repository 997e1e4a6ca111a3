"""Putting a test in the queue, and what its page says about it."""

import json
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from combat.encounters import scene_builder
from combat.forms.simulation import SimulationOptions
from combat.models import HouseRules, Preparation, Simulation
from combat.models.table import Table
from combat.services.core.errors import Malformed, Refused
from combat.services.core.simulation import blank_tally, initial_state
from combat.services.rulesets import RULESETS, SceneFile, read_scene

LONGEST_QUEUE = 20


@dataclass(frozen=True)
class Caveats:
    """What to bear in mind about a test's figures."""

    # The PCs who start hurt or spent.
    worn: list[str]
    unused: list[str]
    outdated: bool


def _unfinished() -> QuerySet[Simulation]:
    return Simulation.objects.filter(status__in=Simulation.UNFINISHED)


def latest(prepared: Preparation) -> Simulation | None:
    return Simulation.objects.filter(preparation=prepared).defer("scene").first()


def ahead_of(trial: Simulation) -> int:
    return _unfinished().filter(pk__lt=trial.pk).count()


def _house_rules(table: Table) -> dict[str, Any]:
    rules = HouseRules.objects.filter(campaign=table.campaign).first()
    return rules.chosen if rules else {}


def _read(scene: dict[str, Any]) -> SceneFile:
    try:
        return read_scene(json.dumps(scene, ensure_ascii=False).encode())
    except Malformed as error:
        raise Refused(f"The encounter can't be played: {error}") from None


def _rested(scene: dict[str, Any]) -> dict[str, Any]:
    """A rest restores all but XP."""
    ruleset = RULESETS[scene["ruleset"]]
    restored = set(ruleset.carried_fields) - set(ruleset.lasting_fields)
    combatants = [
        fields if role.npc else {name: value for name, value in fields.items() if name not in restored}
        for role, fields in zip(_read(scene).scene.roles, scene["combatants"], strict=True)
    ]
    return {**scene, "combatants": combatants}


def _scene(table: Table, prepared: Preparation, rested: bool) -> dict[str, Any]:
    # A new title doesn't outdate a test.
    scene = {**scene_builder.build_scene(table, prepared), "title": "A test"}
    if all(not each.character or not each.present for each in scene_builder.load_participants(prepared)):
        raise Refused("There is no party to test. Add a character first.")
    return _rested(scene) if rested else scene


def ask(table: Table, prepared: Preparation, wish: SimulationOptions) -> None:
    """Needs a locked table. The new test takes the place of this encounter's last."""
    scene, house_rules = _scene(table, prepared, wish.rested), _house_rules(table)
    read = _read(scene)
    blank_tally(read, initial_state(read, house_rules))
    if other := _unfinished().filter(preparation__campaign=table.campaign).first():
        raise Refused(f"“{other.preparation.title}” is being tested. Wait for that, or cancel it.")
    if _unfinished().count() >= LONGEST_QUEUE:
        raise Refused(
            f"{LONGEST_QUEUE} tests are waiting on this server already. Try again in a few minutes."
        )
    Simulation.objects.filter(preparation=prepared).delete()
    Simulation.objects.create(
        preparation=prepared,
        scene=json.dumps(scene, ensure_ascii=False),
        house_rules=house_rules,
        runs=wish.runs,
        seed=wish.seed,
        rested=wish.rested,
    )


def cancel(prepared: Preparation) -> None:
    _unfinished().filter(preparation=prepared).update(status=Simulation.Status.CANCELLED)


def caveats(table: Table, prepared: Preparation, trial: Simulation) -> Caveats:
    """Raises `Refused` if the tested scene can no longer be read."""
    ruleset, scene = table.ruleset, json.loads(trial.scene)
    state = initial_state(_read(scene), trial.house_rules)
    fresh = ruleset.carried(initial_state(_read(_rested(scene)), trial.house_rules))
    names = ruleset.roster(state)
    worn = [names[who] for who, carried in ruleset.carried(state).items() if carried != fresh[who]]
    try:
        outdated = state != initial_state(_read(_scene(table, prepared, trial.rested)), _house_rules(table))
    except Refused:
        outdated = True
    return Caveats(worn, ruleset.require_bots().unused_abilities(state), outdated)
