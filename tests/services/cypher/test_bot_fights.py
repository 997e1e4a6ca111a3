"""Whole fights between bots."""

import os
import subprocess
import sys
from random import Random

import pytest

from combat.services.core.interfaces import MOST_ROUNDS, BotFightResult
from combat.services.core.storage import dump
from combat.services.cypher.bots.bot_fight import FOES, PARTY, play_bot_fight
from tests.support.cypher.mirror_matches import ford, win_rate
from tests.support.cypher.random_bot import RandomBots
from tests.support.cypher.random_fights import CYPHER, random_start
from tests.support.cypher.scenes import left
from tests.support.servers import ROOT

from .driver import Table

UNARMED, HARMLESS, FRAIL = {"attacks": []}, {"damage": 0}, {"health": 1, "level": 0}
PLATED, SWORD = {"armor": 100}, {"attacks": [{"name": "Sword", "weight": "medium"}]}


def play_bots(**options):
    return CYPHER.bots.play(Table(**options).fight, Random(1))


def play_at_random(fight, seed, sides):
    generator = Random(seed)
    return play_bot_fight(fight, generator, RandomBots(sides, generator))


def test_bots_beat_random_play():
    assert win_rate(60) >= 0.9


def test_the_result_says_who_won_when_and_at_what_cost():
    bolt = {"attacks": [{"name": "Bolt", "damage": 4, "cost": 3}], "effort": 0}
    spent = {"Might": 0, "Speed": 0, "Intellect": 3, "XP": 0, "Recovery rolls": 0}
    result = play_bots(ann=bolt, bo=bolt, orc=FRAIL, imp=FRAIL)
    assert result == BotFightResult(PARTY, 1, frozenset({"Orc", "Imp"}), {"Ann": spent, "Bo": spent})


def test_a_party_can_lose():
    giant = {"level": 20, "damage": 99}
    result = play_bots(orc=giant, imp=giant)
    assert (result.winner, result.fallen) == (FOES, {"Ann", "Bo"})


def test_one_who_fell_and_recovered_has_fallen():
    result = play_bots(ann=left(0, 0, 20), orc=FRAIL, imp=FRAIL)
    assert (result.winner, result.spent["Ann"]["Recovery rolls"]) == (PARTY, 1)
    assert "Ann" in result.fallen


@pytest.mark.parametrize(
    "stalemate",
    [
        {"ann": UNARMED, "bo": UNARMED, "orc": HARMLESS, "imp": HARMLESS},
        {"ann": PLATED | SWORD, "bo": PLATED | SWORD, "orc": PLATED, "imp": PLATED},
    ],
)
def test_a_stalemate_is_a_draw(stalemate):
    result = play_bots(**stalemate)
    assert (result.winner, result.rounds, result.fallen) == ("", MOST_ROUNDS, frozenset())


def test_hidden_npcs_and_real_dice_hold_nothing_up():
    table = Table(orc={**FRAIL, "hidden": True}, imp={"health": 5, "hidden": True})
    table["Ann"].real_dice = True
    assert CYPHER.bots.play(table.fight, Random(1)).winner == PARTY


@pytest.mark.parametrize("at_random", [(), (PARTY,), (FOES,), (PARTY, FOES)])
def test_any_roster_under_any_house_rules_is_played_out_and_left_as_it_was(at_random):
    for seed in range(25):
        fight = random_start(Random(seed))
        stored = dump(fight)
        result = play_at_random(fight, seed, at_random)
        losers = {who for who, side in CYPHER.bots.sides(fight).items() if side != result.winner}
        assert losers <= result.fallen if result.winner else result.rounds == MOST_ROUNDS
        assert dump(fight) == stored


def summarize_fights():
    results = [play_at_random(ford(), seed, [PARTY] if seed % 2 else []) for seed in range(10)]
    return str([(each.winner, each.rounds, sorted(each.fallen), each.spent) for each in results])


def test_a_seed_gives_the_same_fight_in_any_process():
    code = f"import django; django.setup(); from {__name__} import summarize_fights as run; print(run())"
    for order in ("1", "2"):
        run = [sys.executable, "-c", code]
        emitted = subprocess.check_output(
            run, cwd=ROOT, env={**os.environ, "PYTHONHASHSEED": order}, text=True
        )
        assert emitted.strip() == summarize_fights()


def test_sides_and_what_bots_cannot_use():
    ann = {"abilities": [{"name": "Hover"}, {"name": "Bolt"}], "cyphers": [{"name": "Stim"}]}
    fight = Table(ann=ann, orc={"notes": "Breathes fire"}).fight
    assert list(CYPHER.bots.sides(fight).items()) == [
        ("Ann", PARTY),
        ("Bo", PARTY),
        ("Orc", FOES),
        ("Imp", FOES),
    ]
    assert CYPHER.bots.unused_abilities(fight) == [
        "Ann: Hover",
        "Ann: Stim (a cypher)",
        "Orc: whatever its notes describe",
    ]
