"""Standing orders, timers and real dice. Every rolled die shows 3."""

import pytest

from combat.services.cerberus import commands, events
from combat.services.cerberus.declaration import HOLD
from combat.services.cerberus.standing_orders import FIGHT_ON, StandingOrders
from combat.services.core.errors import Forbidden, Refused
from tests.support.cerberus.scenes import archer, attack, does, dummy, fighter, guard

from .driver import Table, player

DUELLISTS = [fighter("Ann", 0, 0), fighter("Bob", 1, 0, dodges=1)]
SWINGS = does("Ann", attack("Bob"), attack("Bob"))


def expire_timer(table, who):
    awaited = next(each for each in table.ruleset.awaited(table.fight) if each.who == who)
    table.give(table.ruleset.timeout_command(table.fight, awaited.key, who))


def defences(table):
    return [blow.defence.choice for blow in table.events_of(events.Blow)]


@pytest.mark.parametrize(
    ("order", "choices"),
    [("dodge", ["dodge", "take"]), ("dodge, parry", ["dodge", "parry"]), ("parry", ["parry", "parry"])],
)
def test_a_standing_order_answers_the_open_question_and_the_next(order, choices):
    table = Table(DUELLISTS).resolve(SWINGS)
    table.give(
        commands.SetStandingOrders(("Bob",), StandingOrders(melee=order, ranged="take")), player("Bob")
    )
    assert (table.prompt, defences(table)) == (None, choices)


def test_standing_orders_are_for_ones_own_characters():
    with pytest.raises(Forbidden):
        Table(DUELLISTS).give(commands.SetStandingOrders(("Ann", "Bob"), FIGHT_ON), player("Ann"))


def test_standing_orders_strike_in_passing_and_press_on():
    table = Table([guard("Ann", 0, 0), dummy("Bob", 1, 0, hp=5), dummy("Cy", 0, 1), archer("Al", 5, 5)])
    table.give(commands.SetStandingOrders(("Ann", "Al"), FIGHT_ON))
    table.resolve(does("Bob", before="2,0"), does("Al", attack("Bob")))
    assert [(blow.attacker, blow.target) for blow in table.events_of(events.Blow)] == [
        ("Ann", "Bob"),
        ("Al", "Cy"),
    ]


@pytest.mark.parametrize(
    ("orders", "choice"), [(StandingOrders(), "take"), (StandingOrders("parry", ask_first=True), "parry")]
)
def test_a_timer_answers_by_the_order_or_spends_nothing(orders, choice):
    table = Table(DUELLISTS)
    table.give(commands.SetStandingOrders(("Bob",), orders))
    expire_timer(table.resolve(SWINGS), "Bob")
    assert defences(table) == [choice]


@pytest.mark.parametrize("edit", [commands.Remove("Cy"), commands.Hide("Cy", True), commands.SetHP("Cy", 0)])
def test_a_timer_holds_or_confirms_what_was_sealed_even_if_its_target_is_lost(edit):
    table = Table([*DUELLISTS, dummy("Cy", 0, 1), dummy("Al", 5, 5)])
    table.declare(does("Ann", attack("Cy")))
    sealed = table.fight.declarations["Ann"]
    table.declare(does("Bob", attack("Ann"), speaks=True))
    table.give(edit)
    expire_timer(table, "Ann")
    expire_timer(table, "Al")
    assert (table.fight.declarations["Ann"], table.fight.declarations["Al"]) == (sealed, HOLD)
    assert table.fight.undeclared == []


def test_real_dice_are_asked_for_checked_and_marked():
    table = Table(DUELLISTS)
    table.give(commands.AllowRealDice("Ann", True))
    table.resolve(does("Ann", attack("Bob"))).answer("dodge")
    assert (table.prompt.who, table.prompt.what, table.prompt.why) == ("Ann", "1d20", "duel")
    for typed, why in (("21", "A d20 shows 1 to 20"), ("4 4", "Type 1 face"), ("", "A d20 shows")):
        with pytest.raises(Refused, match=why):
            table.answer(typed, player("Ann"))
    table.answer("20", player("Ann"))
    expire_timer(table, "Ann")
    assert table["Bob"].hp == 90
    assert "Ann: 20 (d20, typed) + 5 (Reflex) = 25" in table.text()


def test_a_stored_call_still_rolls_at_once_for_someone_with_real_dice():
    table = Table([dummy("Ann", 0, 0), dummy("Bob", 1, 0)])
    table.give(commands.AllowRealDice("Ann", True))
    table.give(commands.CallRoll("c", ("Ann",), "a Save"))
    assert "Ann rolls 3 for a Save." in table.text()
