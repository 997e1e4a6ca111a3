"""C14. Bob wins priority and steps away from Ann, who meant to hit him."""

import pytest

from combat.services.core.scene_script import ScriptError
from tests.support.cerberus.scenes import (
    BOW,
    PIKE,
    SWORD,
    archer,
    attack,
    cast,
    does,
    dummy,
    fighter,
    guard,
    mage,
    play,
    quick,
    release,
    tick,
)

ANN, BOB, BEA = fighter("Ann", 0, 0), dummy("Bob", 1, 0), dummy("Bea", 0, 1)
SWING = attack("Bob")


def bob_moves_away(ann, path, answers="", dice=""):
    return tick(ann, does("Bob", before=path), dice=f"Bob priority 9; Ann priority 1 {dice}", answers=answers)


def blows(count):
    return f"damage {'1 ' * count} critical {'1 ' * count}"


def test_a_pick_holds_for_the_remaining_attacks():
    step = bob_moves_away(does("Ann", SWING, SWING), "2,0", "Ann target Bea", blows(2))
    assert play([ANN, BOB, BEA], step).hits == [("Ann", "Bea", 3)] * 2


def test_letting_go_holds_for_that_target_alone():
    step = bob_moves_away(does("Ann", SWING, attack("Bea"), SWING), "2,0", "Ann let go", blows(1))
    result = play([fighter("Ann", 0, 0, attacks=9), BOB, BEA], step)
    assert (result.hits, result.of("Ann", "attacks")) == ([("Ann", "Bea", 3)], 6)


def test_a_choice_holds_for_a_weapon_that_could_still_hit():
    roster = [fighter("Ann", 0, 0, weapons=[SWORD, BOW]), BOB, BEA]
    both = does("Ann", SWING, attack("Bob", weapon="Bow"))
    assert play(roster, bob_moves_away(both, "2,0", "Ann let go")).hits == []
    assert play(roster, bob_moves_away(both, "2,0", "Ann target Bea", blows(2))).hits == [
        ("Ann", "Bea", 3),
        ("Ann", "Bea", 4),
    ]


def test_a_pick_that_falls_in_turn_is_asked_about_again():
    roster = [ANN, BOB, dummy("Bea", 0, 1, hp=3), dummy("Ben", 1, 1)]
    step = bob_moves_away(does("Ann", SWING, SWING), "2,0", "Ann target Bea, target Ben", blows(2))
    assert play(roster, step).hits == [("Ann", "Bea", 3), ("Ann", "Ben", 3)]


def test_a_pick_is_forgotten_next_tick():
    roster = [archer("Ann", 0, 0), dummy("Bob", 12, 0), BEA]
    steps = (
        bob_moves_away(does("Ann", SWING), "13,0", "Ann target Bea", blows(1)),
        tick(does("Bob", before="12,0")),
    )
    assert play(roster, *steps, tick(does("Ann", SWING), dice=f"Ann {blows(1)}")).hits == [("Ann", "Bob", 4)]


def test_with_no_choice_the_attack_is_lost_unasked():
    roster = [ANN, dummy("Bob", 1, 0, hp=3), dummy("Amy", 0, 1), dummy("Far", 5, 5)]
    assert play(roster, tick(does("Ann", SWING, SWING), dice=f"Ann {blows(1)}")).damage == [3]


def test_an_attack_on_an_ally_is_lost_unasked():
    step = tick(does("Ann", attack("Amy")), does("Amy", before="2,0"), dice="Ann priority 1; Amy priority 9")
    assert play([ANN, dummy("Amy", 1, 0), BEA], step).hits == []


def test_one_follow_serves_both_attacks():
    result = play(
        [ANN, BOB],
        bob_moves_away(does("Ann", SWING, SWING), "2,0 3,0 4,0", "Ann follow 1,0 2,0 3,0", blows(2)),
    )
    assert (result.damage, result.of("Ann", "at")) == ([3, 3], [3, 0])


def test_two_attacks_leave_half_speed_to_follow_with():
    assert play([ANN, BOB], bob_moves_away(does("Ann", SWING, SWING), "2,0 3,0 4,0 5,0")).hits == []


def test_a_move_already_walked_counts_at_its_rounded_cost():
    roster, charge = [fighter("Ann", 0, 2, speed=15), dummy("Bob", 2, 0)], does("Ann", SWING, before="1,1")
    assert play(roster, bob_moves_away(charge, "3,0 4,0", "Ann follow 2,1 3,1", blows(1))).of(
        "Ann", "at"
    ) == [3, 1]
    assert play(roster, bob_moves_away(charge, "3,0 4,0 5,0")).hits == []


def test_following_replaces_a_move_still_to_come():
    declared = does("Ann", SWING, after="0,1 0,2 0,3 0,4 0,5 0,6")
    assert play([ANN, BOB], bob_moves_away(declared, "2,0", "Ann follow 1,0", blows(1))).of("Ann", "at") == [
        1,
        0,
    ]
    assert play([ANN, BOB], bob_moves_away(declared, "2,0", "Ann let go")).of("Ann", "at") == [0, 6]


def test_a_long_weapon_follows_only_into_its_own_reach():
    step = bob_moves_away(does("Ann", SWING), "2,0 3,0", "Ann follow 1,0", blows(1))
    assert play([fighter("Ann", 0, 0, weapons=[PIKE]), BOB], step).damage == [3]


@pytest.mark.parametrize(("hp", "strikers", "end"), [(100, "Bea Ann", [1, 0]), (3, "Bea", [0, 0])])
def test_following_provokes(hp, strikers, end):
    step = bob_moves_away(
        does("Ann", SWING), "2,0", "Ann follow 1,0, take; Bea strike", f"{blows(hp > 3)}; Bea {blows(1)}"
    )
    result = play([fighter("Ann", 0, 0, hp=hp), BOB, guard("Bea", 0, 1)], step)
    assert (result.strikers, result.of("Ann", "at")) == (strikers, end)


@pytest.mark.parametrize(
    "answer",
    [
        "follow 0,1",
        "follow 1,0 2,0",
        "follow 1,1 1,0 1,1 1,0 1,1 1,0 1,1",
        "follow 2,1",
        "follow",
        "follow x",
        "target Bob",
        "target Amy",
        "target Far",
        "dodge",
    ],
)
def test_an_illegal_choice_is_not_taken(answer):
    roster = [ANN, BOB, dummy("Amy", 0, 2), dummy("Far", 9, 9)]
    with pytest.raises(ScriptError, match="Ann can't answer"):
        play(roster, bob_moves_away(does("Ann", SWING), "2,0", f"Ann {answer}"))


def test_a_bow_does_not_follow():
    assert (
        play([archer("Ann", 0, 0), dummy("Bob", 12, 0)], bob_moves_away(does("Ann", SWING), "13,0")).hits
        == []
    )


def test_a_targeted_spell_shares_its_pick_with_the_attacks():
    roster = [mage("Ann", 0, 0, weapons=[BOW]), dummy("Bob", 12, 0), BEA]
    declared = does("Ann", release("Bolt", target="Bob"), SWING)
    step = bob_moves_away(declared, "13,0", "Ann target Bea", "damage 4 4 1 critical 1")
    assert play(roster, tick(does("Ann", cast("Bolt"))), step).hits == [("Ann", "Bea", 8), ("Ann", "Bea", 4)]


def test_a_targeted_spell_does_not_follow():
    step = bob_moves_away(does("Ann", quick("Bolt", target="Bob")), "13,0")
    result = play([mage("Ann", 0, 0), dummy("Bob", 12, 0)], step)
    assert (result.hits, result.of("Ann", "spell_slots")) == ([], 15)
