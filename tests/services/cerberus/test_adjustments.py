"""The GM's adjustments, between ticks and at a question. Every die shows 3, so a sword deals 5."""

import pytest
from msgspec.structs import replace

from combat.services.cerberus import commands, events
from combat.services.cerberus.effects import Effect
from combat.services.cerberus.standing_orders import FIGHT_ON
from combat.services.core.errors import Refused
from tests.support.cerberus.scenes import archer, attack, cast, does, fighter, mage, release

from .driver import Table, player

ROSTER = [fighter("Ann", 0, 0), mage("Bob", 1, 0, dodges=2, dr=1), archer("Cy", 5, 0)]
SWINGS = does("Ann", attack("Bob"), attack("Bob"))


@pytest.fixture(params=["between ticks", "at a question"])
def table(request):
    table = Table(ROSTER)
    return table.resolve(does("Ann", attack("Bob"))) if request.param == "at a question" else table


@pytest.fixture
def asked():
    """Bob is asked to defend against the first of two blows, and Cy has yet to shoot."""
    return Table(ROSTER).resolve(SWINGS, does("Cy", attack("Ann")))


def finish(table):
    while table.prompt:
        table.answer(table.prompt.options[-1])
    return [blow.attacker for blow in table.events_of(events.Blow)]


def test_numbers_and_places(table):
    table.give(commands.SetNumber("Bob", "dodges", 7))
    table.give(commands.SetNumber("Bob", "spell_slots", 4))
    table.give(commands.Place("Cy", (2, 2)))
    finish(table)
    assert (table["Bob"].left.dodges, table["Bob"].spell_slots, table["Cy"].at) == (7, 4, (2, 2))
    assert "The GM sets Bob's dodges from 2 to 7." in table.text()
    assert "The GM puts Cy at C3." in table.text()


def test_damage_and_healing_for_several(table):
    table.give(commands.Deal("a", ("Bob", "Cy"), "2d6+4"))
    assert (table["Bob"].hp, table["Cy"].hp) == (91, 90)
    table.give(commands.Deal("b", ("Bob",), "5", soaked=False))
    table.give(commands.Deal("c", ("Bob", "Cy"), "12", heals=True))
    assert (table["Bob"].hp, table["Cy"].hp) == (98, 100)


def test_called_and_secret_rolls(table):
    table.give(commands.CallRoll("a", ("Ann", "Bob"), "a Save", add="reflex", against=8))
    table.give(commands.CallRoll("b", ("Ann",), "Notice", add="strength", against=6, secret=True))
    assert "Ann rolls 8 for a Save, and succeeds." in table.text(player("Ann"))
    assert "Ann rolls 5 for Notice in secret, and fails." in table.text()
    assert "Notice" not in table.text(player("Ann"))


def test_a_spell_under_way_is_started_altered_and_ended(table):
    table.give(commands.SetCasting("Bob", "k", "Bolt", 1, 0))
    table.give(commands.SetCasting("Bob", "k", "Bolt", 2, 99))
    assert [(each.spell, each.due, each.damage) for each in table["Bob"].casting] == [("Bolt", 3, 25)]
    table.give(commands.SetCasting("Bob", "k", "Bolt"))
    assert table["Bob"].casting == ()


def test_reinforcements_find_room_and_are_asked_to_declare(table):
    table.give(commands.Reinforce({"Dee": replace(table["Cy"].sheet, name="Dee")}, "foes", (5, 0)))
    finish(table)
    assert table.fight.ground.distance(table["Dee"].at, (5, 0)) == 5
    assert [each.who for each in table.ruleset.awaited(table.fight)] == ["Ann", "Bob", "Cy", "Dee"]


def test_a_condition_lasts_its_ticks_and_harms_through_dr(table):
    table.give(commands.AddCondition("Bob", Effect("Burning", harms="1d4", dr=9, ticks=2)))
    finish(table)
    while table.fight.tick < 5:
        table.resolve()
    hurts = len(table.events_of(events.DirectDamage))
    assert (table["Bob"].hp, table["Bob"].conditions) == (100 - 3 * hurts, ())
    assert hurts == 2


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (commands.Place("Cy", (0, 0)), "Someone stands at A1"),
        (commands.Place("Cy", (20, 0)), "off the map"),
        (commands.AddWall("k", ((1, 1), (1, 1))), "two different corners"),
        (commands.Deal("k", ("Bob",), "1d6 x"), "isn't dice"),
        (commands.Deal("k", (), "1"), "at least one"),
        (commands.SetStandingOrders((), FIGHT_ON), "at least one"),
        (commands.SetCasting("Ann", "k", "Bolt", 1, 0), "Ann can't be casting Bolt"),
        (commands.RemoveCondition("Ann", "Burning"), "ended already"),
        (commands.Hide("Ann", True), "Only an NPC|thick of this tick"),
        (commands.Mask("Ann", "Nobody"), "Only an NPC"),
    ],
)
def test_what_is_refused(table, edit, why):
    with pytest.raises(Refused, match=why):
        table.give(edit)


def test_a_condition_joins_the_sums_and_the_reserves(asked):
    asked.give(commands.AddCondition("Ann", Effect("Rage", reflex=1, damage=4, attacks=3)))
    asked.answer("dodge")
    assert (asked["Bob"].hp, asked["Ann"].left.attacks) == (92, 7)
    assert "Ann: 3 (d20) + 5 (Reflex) + 1 (Rage) = 9" in asked.text()
    asked.give(commands.RemoveCondition("Ann", "Rage"))
    asked.answer("take")
    assert (asked["Bob"].hp, asked["Ann"].left.attacks) == (88, 4)


def test_a_condition_stops_what_was_declared_and_what_would_be(asked):
    asked.give(commands.AddCondition("Cy", Effect("Held", forbids_acting=True, forbids_moving=True)))
    assert finish(asked) == ["Ann", "Ann"]
    for written, why in ((does("Cy", attack("Ann")), "act"), (does("Cy", before="5,1"), "move")):
        with pytest.raises(Refused, match=f"Cy can't {why}: Held"):
            asked.declare(written)


def test_taking_the_last_dodge_away_withdraws_the_question(asked):
    asked.give(commands.SetNumber("Bob", "dodges", 0))
    assert (asked.prompt, asked["Bob"].hp) == (None, 92)


@pytest.mark.parametrize(
    "edit", [commands.AddWall("k", ((3, 0), (3, 5))), commands.Place("Cy", (19, 9)), commands.Remove("Cy")]
)
def test_a_wall_a_move_or_a_removal_spoils_a_shot_that_is_still_to_come(asked, edit):
    asked.give(edit)
    assert (finish(asked), asked["Ann"].hp) == (["Ann", "Ann"], 100)


def test_a_removed_target_is_not_healed():
    table = Table(ROSTER)
    table.give(commands.SetHP("Cy", 10))
    table.resolve(does("Bob", cast("Cure"))).declare(does("Bob", release("Cure", target="Cy")))
    table.give(commands.Remove("Cy"))
    assert "Cy is gone: Bob's Cure finds nothing." in table.resolve().text()


def test_a_fixed_order_holds_for_one_tick():
    table = Table(ROSTER)
    table.give(commands.SetOrder(("Cy",)))
    for _ in range(2):
        finish(table.resolve(does("Ann", attack("Bob")), does("Cy", attack("Ann"))))
    assert finish(table) == ["Cy", "Ann", "Ann", "Cy"]


@pytest.mark.parametrize("edit", [commands.SetOrder(("Dee",)), commands.SetRoller("Dee", True)])
def test_the_order_of_those_still_to_play_changes_at_a_question(edit):
    table = Table([*ROSTER, archer("Dee", 5, 1)])
    table.resolve(SWINGS, does("Cy", attack("Ann")), does("Dee", attack("Ann"))).give(edit)
    assert finish(table) == ["Ann", "Ann", "Dee", "Cy"]
