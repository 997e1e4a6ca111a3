"""The GM's undo, changes and adjustments, and what is done for a player who is away."""

import pytest
from msgspec.structs import astuple

from combat.services.cypher import commands
from combat.services.cypher.card import Check
from combat.services.cypher.combatant_view import combatant_views
from combat.services.cypher.sheet import NpcSheet
from tests.support.cypher.scenes import attack, defend, left, play_all, refusal
from tests.support.engine_journal import Journal

from .driver import MIGHT, SPEED, Table, player

ANN = player("Ann")


def undo(steps=1):
    return {"gm": "undo", "steps": steps}


def test_an_undo_gives_back_pools_xp_and_health():
    steps = attack(2, 12, effort=1, rerolls=["Ann"]), attack(effort=9), defend(2), undo(), undo(), undo()
    results = play_all(*steps, ann=left(5, 20, 20))
    assert [bool(each.reason) for each in results] == [False, True, False, False, False, True]
    assert [(*each.ann, each.of("Ann", "xp"), each.of("Orc", "health")) for each in results[2:5]] == [
        (0, 19, 20, "impaired", 2, 46),
        (2, 20, 20, "hale", 2, 46),
        (5, 20, 20, "hale", 3, 50),
    ]


def test_a_script_cannot_change_a_cypher_die():
    assert "only in a Cerberus tick" in refusal(attack(12), {"gm": "change"})


@pytest.fixture
def journal():
    table = Table()
    return Journal(table.ruleset, table.fight, table.dice)


def strike(journal, card, face, typed=False, **check):
    """Ann's attack on the Orc, in a round of its own."""
    journal.dice.faces = [] if typed else [face]
    for command in (
        commands.Attack(card, "Ann", "Sword", ("Orc",)),
        commands.Rule(card, MIGHT),
        commands.Roll(card, Check(**check), face if typed else None),
        commands.Accept(card),
        commands.NextRound(journal.fight.round),
    ):
        journal.give(command)


def defence(journal, card, face, typed=False):
    journal.dice.faces = [] if typed else [face]
    journal.give(commands.NpcAttack(card, "Orc", ("Ann",), SPEED))
    journal.give(commands.Roll(f"{card}-Ann", face=face if typed else None))
    journal.give(commands.Accept(f"{card}-Ann"))


def numbers(journal):
    return *astuple(journal.fight.pcs["Ann"].pools), journal.fight.npcs["Orc"].health


@pytest.mark.parametrize(
    ("label", "value", "after"),
    [
        ("Ann's d20", 5, (17, 20, 20, 50)),
        ("Ann's d20", 18, (17, 20, 20, 44)),
        ("the difficulty", 4, (17, 20, 20, 50)),
        ("the hindrances", 1, (17, 20, 20, 50)),
        ("the stat", 1, (20, 17, 20, 46)),
        ("whether it hits Orc", 0, (17, 20, 20, 50)),
        ("the damage to Orc", 9, (17, 20, 20, 41)),
        ("the card “Ann attacks Orc with Sword”", "", (20, 20, 20, 50)),
    ],
)
def test_each_kind_of_change_is_made_on_the_same_roll(journal, label, value, after):
    strike(journal, "a", 7, effort=1)
    assert numbers(journal) == (17, 20, 20, 46)
    assert journal.change(label, value).refused == []
    assert numbers(journal) == after


def test_each_change_keeps_those_before_it(journal):
    strike(journal, "a", 7, effort=1)
    strike(journal, "b", 12)
    for label, value in (("the stat", 2), ("the damage to Orc", 9), ("the difficulty", 5)):
        journal.change(label, value)
    assert numbers(journal) == (20, 20, 17, 46)
    journal.change("Ann's d20", 12)
    assert numbers(journal) == (20, 20, 17, 37)


@pytest.mark.parametrize("typed", [False, True])
def test_later_cards_keep_their_own_dice_when_one_is_struck_out(journal, typed):
    journal.give(commands.AllowRealDice("Ann", typed))
    for card, face in (("a", 2), ("b", 15), ("c", 3)):
        defence(journal, card, face, typed)
    journal.change("Ann's d20", 4)
    assert numbers(journal)[0] == 14
    journal.change("the card “Orc attacks Ann”")
    assert [each.what.now for each in journal.offered() if each.what.kind == "die"] == [15, 15, 3, 3]
    journal.change("Ann's d20", 5)
    assert (numbers(journal)[0], journal.kept) == (14, {})
    journal.change("the card “Orc attacks Ann”", nth=2)
    assert numbers(journal)[0] == 17


def test_an_ability_that_is_only_paid_for_can_only_be_struck_out(journal):
    journal.give(commands.Try("a", "Ann", "Ward", "intellect", 2, "pay"))
    assert [each.what.kind for each in journal.offered()] == ["strike"]


def test_damage_and_healing_for_several():
    table = Table(ann={"armor": 1}, orc={"armor": 2}).give(commands.Deal("a", ("Ann", "Orc"), "1d6+20"), 4)
    assert (table.pools(), table["Ann"].track, table["Orc"].health) == ((0, 17, 20), 1, 28)
    table.give(commands.Deal("b", ("Ann", "Orc"), "30", heals=True))
    assert (table.pools(), table["Ann"].track, table["Orc"].health) == ((20, 17, 20), 0, 50)


def test_only_healing_brings_an_incapacitated_npc_round():
    table = Table().give(commands.SetFate("Orc", "incapacitated")).give(commands.Deal("a", ("Orc",), "5"))
    assert table["Orc"].fate == "incapacitated"
    assert table.give(commands.Deal("b", ("Orc",), "1", heals=True))["Orc"].fate == "standing"


def test_a_hidden_reinforcement_is_unknown_until_it_attacks():
    table = Table().give(commands.Reinforce({"Rat": NpcSheet(name="Rat", level=2)}, hidden=True))
    table.give(commands.SecretRoll("a", ("Ann",), "Notice"), 11).give(commands.Mask("Orc", "A shadow"))
    for command in (commands.Attack("b", "Ann", "Sword", ("Rat",)), commands.Help("Ann", "Rat")):
        table.refuses(command, "That combatant isn't in this fight", ANN)
    assert [each.name for each in combatant_views(table.fight, ANN)] == ["Ann", "Bo", "A shadow", "Imp"]
    assert table.text(ANN) == "Round 1"
    assert "Ann rolls 11 for Notice, in secret." in table.text()
    assert "Rat attacks Ann" in table.npc_attack(by="Rat").text(ANN)


def test_removing_a_pc_withdraws_their_card():
    table = Table().aim().give(commands.Remove("Ann"))
    assert (table.fight.cards, table.awaited) == ({}, [("Bo", "act")])


@pytest.mark.parametrize(("speed", "after"), [(20, (20, 17, 20)), (2, (17, 2, 20))])
def test_a_usual_defence_is_made_unasked_with_the_effort_that_can_be_paid(speed, after):
    table = Table(ann=left(20, speed, 20)).give(
        commands.SetStandingOrders("Ann", Check(assets=1, effort=1), True)
    )
    table.give(commands.NpcAttack("d", "Orc", ("Ann",), SPEED), 4)
    assert (table.pools(), table.fight.cards) == (after, {})


def test_a_timer_rolls_and_accepts_a_card_and_passes_a_turn():
    table = Table(orc={"health": 3}).aim()
    for faces in ([12], [], []):
        awaited = table.ruleset.awaited(table.fight)[0]
        table.give(table.ruleset.timeout_command(table.fight, awaited.key, awaited.who), *faces)
    assert (table["Orc"].fate, table.awaited) == ("incapacitated", [("", "npcs")])
