"""Cypher scene files: their results, their strictness, and what a broken one is told."""

import json
import re
from copy import deepcopy
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from combat.services.core.errors import Malformed
from combat.services.core.scene_script import ScriptError, mismatches
from tests.support.cypher.scenes import (
    attack,
    blast,
    defend,
    document,
    left,
    play,
    play_all,
    read,
    recover,
    refusal,
)

ROOT = Path(__file__).parents[3]
FORD = json.loads((ROOT / "combat/scenes/ford.json").read_bytes())
DOCS = (ROOT / "docs/formats.md").read_text(encoding="utf-8").partition("### Cypher scenes")[2]
MISSING = object()


@pytest.mark.parametrize(
    ("scene", "steps"), [(FORD, 10), (json.loads(DOCS.split("```")[1].removeprefix("json")), 1)]
)
def test_the_ford_and_the_example_in_the_docs_meet_what_they_expect(scene, steps):
    file = read(scene)
    failures = [
        list(mismatches(step.expect, step.result)) for step in file.ruleset.scripts.replay(file.scene)
    ]
    assert (failures, file.warnings) == ([[]] * steps, [])


def test_a_whole_result():
    pc = {"might": 20, "speed": 20, "intellect": 20, "xp": 3, "track": "hale"}
    assert play(blast(9, damage_effort=1), imp={"level": 4}).whole == {
        "refused": False,
        "cost": 3,
        "checks": [["Orc", 3, True], ["Imp", 4, False]],
        "hits": [["Ann", "Orc", 6], ["Ann", "Imp", 1]],
        "combatants": {
            "Ann": {**pc, "might": 17},
            "Bo": pc,
            "Orc": {"health": 44, "state": "standing"},
            "Imp": {"health": 49, "state": "standing"},
        },
    }


def test_a_refused_step_uses_up_nothing():
    steps = attack(19, effect="distract"), defend(2, 3, effort=1, rerolls=["Bo"], effect="stun"), defend(6)
    first, refused, last = play_all(*steps)
    assert refused.whole["combatants"] == first.whole["combatants"]
    assert last.checks == [(2, True)]


@pytest.mark.parametrize(
    ("step", "why"),
    [
        (attack(9, mode="Spoon"), "no attack called"),
        (attack(9, at=()), "at least one target"),
        (attack(9, at=("Orc", "Orc")), "named twice"),
        (attack(9, at=("Bo",)), "isn't an NPC"),
        (attack(9, who="Imp"), "isn't a PC"),
        (defend(9, by="Bo"), "isn't an NPC"),
    ],
)
def test_an_exchange_needs_the_right_parties(step, why):
    assert why in refusal(step)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (attack(), "Ann needs a d20 for roll"),
        (attack(effect="stun"), "Ann needs a d20 for roll"),
        (attack(2, rerolls=["Bo"]), "Ann needs a d20 for roll"),
        (recover(might=7), "Ann needs a d6 for roll"),
        (attack(9, 9), r"Ann never rolls \[9\]"),
        (attack(9, assets=3), r"Ann never rolls \[9\]"),
        (defend(20, difficulty=7), r"Ann never rolls \[20\]"),
        (attack(21), "can't show 21"),
        (recover(7), "can't show 7"),
    ],
)
def test_a_script_has_exactly_the_dice_that_are_rolled(step, message):
    with pytest.raises(ScriptError, match=message):
        play(step)


@pytest.mark.parametrize(
    ("scene", "path"),
    [
        (document(ann=left(21, 1, 1)), "combatants[0].current.might"),
        (document(ann={"kind": "hero"}), "combatants[0].kind"),
        (document(ann={"armour": 1}), "combatants[0].armour"),
        (document(ann={"attacks": [{"name": "Fist"}]}), "combatants[0].attacks[0].damage"),
        (document(imp={"name": "Orc"}), "combatants[3].name"),
        (document(orc={"at": [5, 0]}, map={"width": 5, "height": 5}), "combatants[2].at"),
        (document(rules={"special_rolls": "all"}), "house_rules.special_rolls"),
        (document(rules={"asset_cap": -1}), "house_rules.asset_cap"),
        (document(rules={"by_the_book": "yes"}), "house_rules.by_the_book"),
        (document(rules={"ties": "attacker"}), "house_rules.ties"),
        (document({}), "script[0]"),
        (document({**attack(), **defend()}), "script[0]"),
        (document(attack(at=("Orc", "Elf"))), "script[0].attack.targets[1]"),
        (document(defend(by="Elf")), "script[0].defend.from"),
        (document(attack(rerolls=["Elf"])), "script[0].rerolls[0]"),
        (document(attack(effort=-1)), "script[0].check.effort"),
        (document(attack(skill="expert")), "script[0].check.skill"),
    ],
)
def test_a_malformed_scene_names_the_field(scene, path):
    with pytest.raises(Malformed) as caught:
        read(scene)
    assert caught.value.path == path


def _places(value, path=()):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in (each for each in keys if each != "expect"):
        yield (*path, key)
        yield from _places(value[key], (*path, key))


@pytest.mark.parametrize("junk", [MISSING, None, True, -1, 0, 10**30, 1.5, "", "Bo", [], [[]], {}])
def test_junk_in_any_field_is_named_or_played(junk):
    whole = {
        **document(attack(3, 20, rerolls=["Bo"], effect="stun"), defend(), recover(3, might=1)),
        "house_rules": {"by_the_book": True, "asset_cap": 1},
        "map": {"width": 3, "height": 3},
        "combatants": [
            {**FORD["combatants"][0], "name": "Ann", "at": [0, 0], "current": {"might": 3}, "tier": 2},
            {**FORD["combatants"][1], "name": "Bo", "abilities": [{"name": "Ward", "cost": 1}]},
            {**FORD["combatants"][4], "name": "Orc", "defends_as": 2},
        ],
    }
    paths = []
    for *parents, key in _places(whole):
        scene = deepcopy(whole)
        parent = reduce(getitem, parents, scene)
        parent[key] = junk
        if junk is MISSING:
            del parent[key]
        try:
            file = read(scene)
            list(file.ruleset.scripts.replay(file.scene))
        except Malformed as error:
            paths.append(error.path)
        except ScriptError:
            pass
    assert paths
    assert [path for path in paths if not re.fullmatch(r"\w+(\.\w+|\[\d+\])*", path)] == []
