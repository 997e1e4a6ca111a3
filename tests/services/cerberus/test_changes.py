"""Changing a die, an answer or an outcome from its line in the chronicle. Fresh dice show 3."""

import pytest

from combat.services.cerberus import commands
from combat.services.cerberus.standing_orders import FIGHT_ON
from tests.support.cerberus.scenes import attack, cast, does, fighter, mage
from tests.support.engine_journal import Journal

from .driver import Table, declaration


def resolve(journal, *written, answers=()):
    boards = {each["who"]: declaration(each) for each in written}
    journal.give(commands.Resolve(journal.fight.tick, boards))
    for choice in answers:
        answer(journal, choice)
    return journal


def answer(journal, choice):
    journal.give(commands.Answer(journal.fight.open.prompt.key, choice))


def bob(journal):
    who = journal.fight.combatants["Bob"]
    return who.hp, who.left.dodges, [each.damage for each in who.casting]


@pytest.fixture
def fresh():
    table = Table([fighter("Ann", 0, 0), mage("Bob", 1, 0, dodges=2)])
    return Journal(table.ruleset, table.fight, table.dice)


@pytest.fixture
def journal(fresh):
    """Bob begins a spell that bears 25, dodges one blow and takes the next for 5."""
    swings = does("Ann", attack("Bob"), attack("Bob"))
    return resolve(fresh, swings, does("Bob", cast("Storm")), answers=["dodge", "take"])


@pytest.mark.parametrize(
    ("label", "value", "nth", "after", "new_dice"),
    [
        ("Ann's d20 for duel", 4, 1, (90, 1, [10]), 1),
        ("Ann's d8 for damage", 8, 1, (90, 1, [10]), 0),
        ("Ann's d20 for critical roll", 20, 1, (90, 1, [10]), 0),
        ("Bob's answer", "take", 1, (90, 2, [10]), 2),
        ("Bob's answer", "dodge", 2, (100, 0, [0]), 2),
        ("whether it hits", 1, 1, (90, 1, [10]), 1),
        ("whether it hits", 0, 2, (100, 1, [0]), 0),
        ("the damage to Bob", 26, 1, (74, 1, []), 0),
        ("whether Storm holds", 0, 1, (95, 1, []), 0),
    ],
)
def test_each_kind_of_change(journal, label, value, nth, after, new_dice):
    assert bob(journal) == (95, 1, [5])
    run = journal.change(label, value, nth)
    assert (bob(journal), run.source.fresh_dice, run.refused) == (after, new_dice, [])
    assert journal.fight.tick == 2


def test_each_change_keeps_those_before_it(journal):
    journal.change("the damage to Bob", 30)
    journal.change("whether Storm holds", 1)
    assert bob(journal) == (70, 1, [0])
    journal.change("Bob's answer", "take")
    journal.change("Ann's d8 for damage", 8)
    assert bob(journal) == (60, 2, [10])
    journal.change("whether it hits", 0)
    assert bob(journal) == (70, 2, [0])


def test_later_ticks_are_played_again_with_their_dice(journal):
    resolve(journal, does("Ann", attack("Bob")), answers=["take"])
    journal.change("Ann's d8 for damage", 7, nth=2)
    run = journal.change("whether it hits", 1)
    assert (bob(journal), run.source.fresh_dice, journal.fight.tick) == ((81, 1, [19]), 1, 3)


def test_a_later_command_that_is_now_refused_is_returned(journal):
    resolve(journal, does("Ann", attack("Bob")), answers=["take"])
    run = journal.change("the damage to Bob", 100)
    assert [why for _, why in run.refused] == ["Bob is down."]
    assert (bob(journal), journal.fight.tick) == ((0, 1, []), 2)


def test_an_edit_at_a_question_still_comes_before_its_changed_answer(fresh):
    resolve(fresh, does("Ann", attack("Bob")))
    fresh.give(commands.SetHP("Bob", 50))
    answer(fresh, "dodge")
    fresh.change("Bob's answer", "take")
    assert bob(fresh) == (45, 2, [])
    fresh.change("Ann's d8 for damage", 8)
    assert bob(fresh) == (40, 2, [])


def test_a_standing_orders_answer_can_be_changed(fresh):
    fresh.give(commands.SetStandingOrders(("Bob",), FIGHT_ON))
    resolve(fresh, does("Ann", attack("Bob"))).change("Bob's answer", "take")
    fresh.change("Ann's d8 for damage", 1)
    assert bob(fresh) == (97, 2, [])


def test_a_typed_die_can_be_changed_though_an_undo_has_kept_a_rolled_one(fresh):
    fresh.give(commands.AllowRealDice("Ann", True))
    resolve(fresh, does("Ann", attack("Bob")), answers=["take", "6", "1"])
    fresh.kept = {each.what.key: 2 for each in fresh.offered() if each.what.kind == "die"}
    fresh.change("Ann's d8 for damage", 8)
    fresh.change("Ann's d20 for critical roll", 20)
    assert bob(fresh) == (80, 2, [])


def test_the_dice_of_dealt_damage_and_called_rolls_can_be_changed(fresh):
    fresh.give(commands.Deal("k", ("Ann", "Bob"), "1d6"))
    fresh.give(commands.CallRoll("c", ("Bob",), "a Save", against=10))
    fresh.change("the GM's d6 for damage", 6)
    fresh.change("the damage to Ann", 1)
    fresh.change("Bob's d20 for called", 10)
    assert [each.hp for each in fresh.fight.combatants.values()] == [99, 94]
    assert "Bob rolls 10 for a Save, and succeeds." in fresh.text()
