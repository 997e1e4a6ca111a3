"""Mirror matches: the same party on both sides, one played tactically and the other at random."""

import json
from functools import partial
from random import Random
from statistics import fmean

from combat.services.cerberus.bots.bot_fight import play_bot_fight
from tests.support.cerberus.random_bot import RandomBots
from tests.support.servers import ROOT

from .random_fights import CERBERUS, HOLDING, TRAITS
from .scenes import BOW, SPELLS, SWORD, archer, document, fighter, guard, mage, read

SIDES = ("party", "foes")
WIDTH, HEIGHT = 20, 14
CRATES = [[x, y] for x in (4, 8, 11, 15) for y in (2, 3, 7, 10)]
WALLS = [[[10, 0], [10, 6]], [[10, 7], [10, 14]]]
GROUNDS = {
    "crates": {"width": WIDTH, "height": HEIGHT, "obstacles": CRATES},
    "door": {"width": WIDTH, "height": HEIGHT, "walls": WALLS, "doors": [{"line": [[10, 6], [10, 7]]}]},
    "no map": None,
}


def _warehouse():
    return json.loads((ROOT / "combat" / "scenes" / "warehouse.json").read_bytes())


def _rosters():
    sera, osseur, maelis, brant = _warehouse()["combatants"]
    priest = mage("Priest", 0, 0, weapons=[SWORD], spells=[SPELLS[3], HOLDING], feats=[], hp=50)
    return {
        "warehouse party": [sera, osseur],
        "warehouse foes": [maelis, brant],
        "whole warehouse": [sera, osseur, maelis, brant],
        "duel": [fighter("Duellist", 0, 0, dodges=2, hp=60)],
        "guards and archer": [
            guard("Left", 0, 0, hp=40),
            guard("Right", 0, 0, hp=40),
            archer("Bow", 0, 0, hp=30),
        ],
        "mages": [mage("Red", 0, 0, hp=40), mage("Blue", 0, 0, hp=40)],
        "priest and berserker": [priest, fighter("Wild", 0, 0, weapons=[SWORD, BOW], traits=TRAITS, hp=60)],
    }


def start_fight(scene):
    file = read(scene).scene
    return CERBERUS.begin(file, [role.name for role in file.roles], {}, True).state


def warehouse():
    return start_fight(_warehouse())


def matches():
    """Each roster on each ground, by name."""
    fights = {}
    for title, roster in _rosters().items():
        combatants = [
            {**sheet, "name": f"{sheet['name']} ({side})", "side": side, "at": [x, 4 + 2 * row]}
            for side, x in zip(SIDES, (2, WIDTH - 3), strict=True)
            for row, sheet in enumerate(roster)
        ]
        for place, ground in GROUNDS.items():
            fights[f"{title}, {place}"] = start_fight({**document(combatants), "map": ground})
    return fights


def win_rates(runs):
    """By match. The sides swap from run to run, and a draw is no win."""

    def wins(title, fight, run):
        tactical, at_random = SIDES[1 - run % 2], SIDES[run % 2]
        bots = partial(RandomBots, [at_random])
        return play_bot_fight(fight, Random(f"{title} {run}"), bots).winner == tactical

    return {
        title: fmean(wins(title, fight, run) for run in range(runs)) for title, fight in matches().items()
    }
