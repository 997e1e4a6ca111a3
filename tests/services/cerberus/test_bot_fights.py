"""Whole fights between bots."""

import os
import subprocess
import sys
from random import Random
from statistics import mean

import pytest

from combat.services.cerberus import events
from combat.services.cerberus.bots import bot_fight
from combat.services.cerberus.standing_orders import StandingOrders
from combat.services.core.interfaces import MOST_ROUNDS
from combat.services.core.storage import dump
from tests.support.cerberus.mirror_matches import start_fight, warehouse, win_rates
from tests.support.cerberus.random_fights import CERBERUS, random_start
from tests.support.cerberus.scenes import SPELLS, archer, document, dummy, fighter, mage
from tests.support.servers import ROOT


def play_bots(roster, **ground):
    return CERBERUS.bots.play(start_fight(document(roster, **ground)), Random(0))


def test_tactical_bots_beat_random_play_in_nine_mirror_matches_of_ten():
    assert mean(win_rates(2).values()) >= 0.9


@pytest.mark.parametrize("seed", range(25))
def test_any_fight_is_played_legally_to_an_end_and_leaves_its_start_alone(seed):
    generator = Random(seed)
    fight = random_start(generator)
    for each in fight.present:
        each.hidden, each.real_dice = generator.random() < 0.2, generator.random() < 0.5
        each.orders = StandingOrders(ask_first=True)
    before = dump(fight)
    result = CERBERUS.bots.play(fight, Random(seed))
    assert dump(fight) == before
    assert result == CERBERUS.bots.play(fight, Random(seed))
    assert 1 <= result.rounds <= MOST_ROUNDS
    losers = {each.id for each in fight.present if each.side != result.winner}
    assert not result.winner or losers <= result.fallen


def test_a_seed_gives_the_same_fights_whatever_the_hash_order():
    script = (
        "import django; django.setup()\n"
        "from random import Random; from tests.support.cerberus.mirror_matches import CERBERUS, matches\n"
        "for fight in list(matches().values())[::2]:\n"
        "    b = CERBERUS.bots.play(fight, Random(1))\n"
        "    print(b.winner, b.rounds, sorted(b.fallen), b.spent)"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=ROOT, env={**os.environ, "PYTHONHASHSEED": n}
        )
        for n in "12"
    )
    assert first == second != b""


@pytest.mark.parametrize(
    ("roster", "ground"),
    [
        ([dummy("Ann", 0, 0), dummy("Bob", 9, 0)], {}),
        ([fighter("Ann", 0, 0, dr=99), fighter("Bob", 1, 0, dr=99)], {}),
        ([archer("Ann", 0, 0), fighter("Bob", 9, 0)], {"walls": [[[5, 0], [5, 10]]]}),
    ],
    ids=["pacifists", "invulnerable", "walled off"],
)
def test_a_stalemate_is_a_draw_after_one_round(roster, ground):
    result = play_bots(roster, **ground)
    assert (result.winner, result.rounds) == ("", 1)


def test_foes_who_meet_at_a_door_do_not_shut_it_on_each_other():
    ground = {"walls": [[[5, 1], [5, 10]]], "doors": [{"line": [[5, 0], [5, 1]]}]}
    assert play_bots([fighter("Ann", 4, 0), fighter("Bob", 5, 0, hp=5)], **ground).winner == "party"


def test_an_ambusher_is_waited_for_and_three_sides_fight_on_to_one():
    assert play_bots([dummy("Ann", 0, 0, hp=9), fighter("Bob", 19, 9, hidden=True)]).winner == "foes"
    result = play_bots(
        [dummy("Ann", 0, 0, hp=9), dummy("Bob", 1, 0, hp=9), archer("Cy", 5, 5, side="wolves")]
    )
    assert (result.winner, result.fallen) == ("wolves", {"Ann", "Bob"})


def test_what_is_spent_is_counted_for_each():
    bolt = {**SPELLS[1], "dice": "10", "slots": 2}
    result = play_bots([mage("Ann", 0, 0, spells=[bolt], feats=[], tokens=1), dummy("Bob", 5, 0, hp=20)])
    assert {name: count for name, count in result.spent["Ann"].items() if count} == {
        "Spell tokens": 2,
        "Spell slots": 4,
    }
    assert (result.rounds, any(result.spent["Bob"].values())) == (2, False)


def test_someone_with_actions_speaks_first_and_either_side_may_win_the_race(monkeypatch):
    emitted, play_tick = [], bot_fight.play_tick

    def watched(run):
        speaker = run.fight.speaker
        assert not speaker or run.fight.declarations[speaker].actions
        play_tick(run)
        emitted.extend((speaker, each) for each in run.events if isinstance(each, events.Blow) and each.duel)

    monkeypatch.setattr(bot_fight, "play_tick", watched)
    play_bots([fighter("Ann", 0, 0, dodges=3), fighter("Bob", 1, 0, dodges=3)])
    bonuses = {
        who for who, blow in emitted if "spoke first" in [each.name for each in blow.duel.attack.modifiers]
    }
    assert bonuses == {"Ann", "Bob"}


def test_the_party_is_listed_first_and_walls_are_beyond_bots():
    assert list(CERBERUS.bots.sides(start_fight(document([dummy("Bob", 0, 0), dummy("Ann", 1, 0)])))) == [
        "Ann",
        "Bob",
    ]
    assert CERBERUS.bots.unused_abilities(warehouse()) == ["Maelis: Wall of Stone"]
