"""Undo and change, as steps of a script."""

import pytest

from combat.services.core.scene_script import ScriptError
from tests.support.cerberus.scenes import archer, attack, does, dummy, fighter, play, play_all, refusal, tick

ROSTER = [fighter("Ann", 0, 0), dummy("Bob", 1, 0, dodges=2)]
REFUSED = tick(does("Ann"), does("Ann"))
TWO_SWINGS = does("Ann", attack("Bob"), attack("Bob"))
# The first is dodged, and the second hits for 6.
DUELS = tick(TWO_SWINGS, dice="Ann duel 10 10 damage 4; Bob duel 15 5", answers="Bob dodge, dodge")


def swing(face):
    return tick(does("Ann", attack("Bob")), dice=f"Ann damage {face} critical 1", answers="Bob take")


def undo(steps=1):
    return {"gm": "undo", "steps": steps}


def change(who, purpose, nth, face, **new):
    written = tick(**new)
    del written["declarations"]
    return {"gm": "change", "who": who, "purpose": purpose, "nth": nth, "face": face, **written}


def hp_after_each(*steps):
    return ["refused" if each.reason else each.of("Bob", "hp") for each in play_all(ROSTER, *steps)]


def test_an_undo_counts_neither_refused_steps_nor_undos():
    steps = swing(1), swing(2), REFUSED, swing(3), undo(), swing(4), REFUSED, undo(2), undo(), undo()
    assert hp_after_each(*steps) == [97, 93, "refused", 88, 93, 87, "refused", 97, 100, "refused"]


def test_an_undo_counts_a_change_as_one_step():
    steps = swing(1), change("Ann", "damage", 1, 8), change("Ann", "damage", 1, 5), undo(), undo(), undo()
    assert hp_after_each(*steps) == [97, 90, 93, 90, 97, 100]


def test_after_an_undo_a_change_is_to_the_tick_before():
    assert hp_after_each(swing(1), swing(2), undo(), change("Ann", "damage", 1, 8)) == [97, 93, 97, 90]


def test_an_undo_crosses_a_refill_both_ways():
    results = play_all(ROSTER, *[swing(1)] * 4, undo(), REFUSED, swing(1), undo(2), swing(1), tick())
    assert [each.of("Ann", "attacks") for each in results] == [5, 4, 3, 5, 3, 3, 5, 4, 3, 6]


def test_a_change_to_a_rounds_last_tick_shows_what_was_left_before_the_refill():
    result = play(ROSTER, swing(1), swing(1), swing(1), change("Ann", "critical", 1, 20))
    assert (result.damage, result.of("Ann", "attacks"), result.of("Bob", "hp")) == ([6], 3, 88)


def test_old_dice_stay_with_their_action():
    result = play(ROSTER, DUELS, change("Bob", "duel", 1, 2, dice="Ann damage 7"))
    assert (result.damage, result.of("Bob", "hp", "dodges")) == ([9, 6], (85, 0))


def test_a_second_change_keeps_the_first_and_counts_dice_as_they_now_fall():
    first = change("Bob", "duel", 1, 2, dice="Ann damage 7")
    assert play(ROSTER, DUELS, first, change("Ann", "damage", 2, 1)).damage == [9, 3]


def test_a_die_that_was_dropped_is_asked_for_anew():
    steps = DUELS, change("Bob", "duel", 2, 20), change("Bob", "duel", 2, 5, dice="Ann damage 1")
    assert hp_after_each(*steps) == [94, 100, 97]


def test_dice_and_answers_do_not_pass_to_a_new_target():
    roster = [archer("Ann", 0, 0), dummy("Bob", 3, 0, hp=8, dodges=1), dummy("Cy", 3, 3, dodges=1)]
    first = tick(TWO_SWINGS, dice="Ann damage 1 2 critical 1 1", answers="Bob take, take")
    new = {"dice": "Ann damage 4 critical 2", "answers": "Ann target Cy; Cy take"}
    felled = change("Ann", "damage", 1, 6, **new)
    assert play(roster, first, felled).hits == [("Ann", "Bob", 9), ("Ann", "Cy", 7)]
    assert play(roster, first, felled, change("Ann", "damage", 2, 1)).damage == [9, 4]


def test_old_answers_are_found_when_the_order_turns_round():
    roster = [fighter("Ann", 0, 0, hp=15, dodges=1), fighter("Bob", 1, 0, hp=15, dodges=1)]
    dice = "Ann priority 15 duel 18 damage 1; Bob priority 5 duel 2 damage 2 critical 1"
    first = tick(
        does("Ann", attack("Bob")), does("Bob", attack("Ann")), dice=dice, answers="Bob dodge; Ann take"
    )
    result = play(roster, first, change("Bob", "priority", 1, 20))
    assert result.priority == [("Bob", 25), ("Ann", 20)]
    assert result.hits == [("Bob", "Ann", 4), ("Ann", "Bob", 3)]
    assert (result.of("Ann", "dodges"), result.of("Bob", "dodges")) == (1, 0)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (change("Bob", "duel", 1, 2), "Ann needs a d8 for damage"),
        (change("Bob", "duel", 1, 2, dice="Ann damage 7 4"), r"Ann never rolls \[4\] for damage"),
        (change("Bob", "duel", 1, 16, answers="Bob dodge"), "Bob is never asked"),
        ({**undo(), "dice": {"Ann": {"duel": [3]}}}, r"Ann never rolls \[3\] for duel"),
    ],
)
def test_a_gms_step_brings_exactly_what_is_newly_asked_for(step, message):
    with pytest.raises(ScriptError, match=message):
        play_all(ROSTER, DUELS, step)


@pytest.mark.parametrize(
    ("steps", "why"),
    [
        ([change("Ann", "duel", 1, 5)], "No tick has been played"),
        ([DUELS, undo(), change("Ann", "duel", 1, 5)], "No tick has been played"),
        ([DUELS, tick(), change("Ann", "duel", 1, 5)], "Ann rolled 0 times for duel"),
        ([DUELS, change("Ann", "duel", 3, 5, dice="Ann duel 1")], "Ann rolled 2 times for duel"),
        ([DUELS, change("Ann", "duel", 0, 5)], "Ann rolled 2 times for duel"),
        ([DUELS, change("Ann", "damage", 1, 9)], "A d8 can't show 9"),
        ([DUELS, change("Ann", "damage", 1, 0)], "A d8 can't show 0"),
        ([DUELS, undo(2)], "2 steps can't be taken back"),
        ([DUELS, undo(0)], "0 steps can't be taken back"),
    ],
)
def test_an_impossible_step_is_refused(steps, why):
    assert why in refusal(ROSTER, *steps)
