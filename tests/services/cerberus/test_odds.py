"""Odds, against icepool and against what the engine does."""

from collections import Counter
from fractions import Fraction
from random import Random

import icepool
import pytest
from icepool import d

from combat.services.cerberus import events, odds
from combat.services.cerberus.fight import Casting
from combat.services.cerberus.plan import Plan
from combat.services.cerberus.standing_orders import StandingOrders
from combat.services.core.budget import Budget
from combat.services.core.interfaces import GM
from combat.services.core.resolution import Source
from tests.support.cerberus.scenes import BOW, SWORD, archer, attack, does, dummy, fighter, mage, quick

from .driver import Table, declaration

RUNS = 500
VENOM = {"name": "Venom", "reflex": -8, "dr": -2}
RAGE = {"name": "Rage", "mode": "switchable", "damage": 4, "reflex": 6}
DEFLECTS = {"shield_level": 1, "feats": ["Deflect Projectiles"]}


def table_of(attacker, target, *, cover=None, strained=None, **rules):
    table = Table([attacker, target], rules=rules)
    table["Bob"].cover = cover
    if strained is not None:
        table["Bob"].casting = (Casting("storm", "Storm", 3, strained),)
    return table


def forecast(table, board, hits_only=False):
    plan = Plan(table.fight, table["Ann"], declaration(board))
    return odds.BoardOdds(table.fight, plan, GM, Budget(odds.MOST_WORK_A_VIEW), board["open"]).against(
        "Bob", hits_only
    )


@pytest.mark.parametrize("ties", ["defender", "attacker"])
@pytest.mark.parametrize("bonus", ["+5", "+25%", "none"])
def test_a_volley_has_icepools_odds(bonus, ties):
    bob = dummy("Bob", 5, 0, hp=24, dr=2, dodges=1, breaks_over=12)
    table = table_of(archer("Ann", 0, 0), bob, cover="light", strained=3, declaration_bonus=bonus, ties=ties)
    found = forecast(table, does("Ann", attack("Bob"), attack("Bob"), speaks=True))

    def dodged(mine, theirs, roll):
        margin = mine + 5 + {"+5": 5, "+25%": (mine + 5) // 4, "none": 0}[bonus] - (theirs + 5 + 2)
        return (margin >= (ties == "defender")) * ((roll + 3) * (1 + (mine == 20)) - 2)

    def taken(chance, critical, roll):
        return (chance < 5) * ((roll + 3) * (1 + (critical == 20)) - 2)

    first, second = icepool.map(dodged, d(20), d(20), d(6)), icepool.map(taken, d(5), d(20), d(6))
    assert found.hit_odds == {
        index: odds.HitOdds(each.probability(">", 0), 0, 2, 16) for index, each in enumerate((first, second))
    }
    both = first + second
    assert found.fall_odds == odds.FallOdds(
        both.probability(">=", 24), (("Storm", both.probability(">", 9)),)
    )


def test_an_area_has_icepools_odds():
    table = table_of(mage("Ann", 0, 0), dummy("Bob", 5, 0, hp=6, dr=2, dodges=2), cover="light")
    found = forecast(table, does("Ann", quick("Blast", at=[5, 1])))
    assert (found.fall_odds.falls, found.defences) == ((2 @ d(6)).probability(">=", 8), ())


BOARDS = {
    "dodges, then parries, then nothing": (
        fighter("Ann", 0, 0, attacks=12),
        fighter("Bob", 1, 0, hp=40, dodges=1, breaks_over=17),
        [attack("Bob")] * 4,
    ),
    "a halving shield": (
        archer("Ann", 0, 0),
        dummy("Bob", 5, 0, hp=13, dr=1, breaks_over=9, **DEFLECTS),
        [attack("Bob")] * 2,
    ),
    "a condition from the first hit": (
        archer("Ann", 0, 0, weapons=[{**BOW, "inflicts": VENOM}]),
        dummy("Bob", 5, 0, hp=14, dr=3, dodges=2, breaks_over=6),
        [attack("Bob")] * 2,
    ),
    "a feat before the blow": (
        fighter("Ann", 0, 0, traits=[RAGE], weapons=[{**SWORD, "critical": 3}]),
        dummy("Bob", 1, 0, hp=13, dodges=1, breaks_over=10),
        [{"do": "use", "trait": "Rage"}, attack("Bob")],
    ),
    "a parried spell": (
        mage("Ann", 0, 0),
        fighter("Bob", 5, 0, hp=8, dodges=1, breaks_over=6),
        [quick("Bolt", target="Bob")],
    ),
}


@pytest.mark.parametrize("name", BOARDS)
def test_the_engine_does_what_the_odds_say(name):
    ann, bob, actions = BOARDS[name]
    table, board = table_of(ann, bob, cover="light", strained=2), does("Ann", *actions)
    table["Bob"].orders = StandingOrders("dodge, parry", "dodge, parry")
    found, start, seen = forecast(table, board), table.fight, Counter()
    assert forecast(table, board, hits_only=True).hit_odds == found.hit_odds
    table.dice = Source(Random(7))
    first = found.hit_odds[min(found.hit_odds)]
    for _ in range(RUNS):
        table.fight, table.events = start, []
        table.resolve(board)
        harm = table.events_of(events.Blow)[0].harm
        assert not harm or first.least <= harm.taken <= first.most
        seen.update(hits=bool(harm), falls=not table["Bob"].hp, breaks=not table["Bob"].casting)
    expected = {"hits": first.hits, "falls": found.fall_odds.falls, "breaks": found.fall_odds.breaks[0][1]}
    for what, chance in expected.items():
        assert abs(seen[what] - RUNS * chance) <= 3.5 * (RUNS * chance * (1 - chance)) ** 0.5, what


def test_each_answer_to_a_defence_has_its_own_risk():
    table = table_of(archer("Ann", 0, 0), dummy("Bob", 5, 0, hp=9, dodges=1, **DEFLECTS))
    table.resolve(does("Ann", attack("Bob")))
    found = odds.defence_odds(table.fight, table.prompt, GM)
    won = (d(20) > d(20)).probability(True)
    assert {choice: risk for choice, (risk, _) in found.items()} == {
        "dodge": odds.HitOdds(won, 0, 4, 18),
        "parry": odds.HitOdds(1, 1 - won, 2, 18),
        "take": odds.HitOdds(1, 0, 4, 18),
    }
    assert found["take"][1].falls == Fraction(19, 20) * Fraction(1, 6) + Fraction(1, 20) * Fraction(5, 6)


def test_a_first_speakers_board_counts():
    table = Table([fighter("Ann", 0, 0), mage("Bob", 1, 0, weapons=[SWORD], breaks_over=0)])
    board = does("Ann", attack("Bob"))
    assert forecast(table, board).defences == ("parry",)
    table.declare(does("Bob", attack("Ann"), {"do": "cast", "spell": "Bolt"}, speaks=True))
    found = forecast(table, board)
    assert (found.defences, found.fall_odds.breaks) == ((), (("Bolt", 1),))


@pytest.mark.parametrize("dice", ["1000d1000", "10d1000", "60d10"])
def test_too_many_dice_get_no_odds(dice):
    table = table_of(archer("Ann", 0, 0, weapons=[{**BOW, "dice": dice}]), dummy("Bob", 5, 0, hp=10**6))
    assert forecast(table, does("Ann", attack("Bob"), attack("Bob"))) == "too many dice"
