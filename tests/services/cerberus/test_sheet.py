"""The numbers of a sheet, and reserves (C1 to C4)."""

import pytest

from tests.support.cerberus.scenes import (
    BOW,
    SWORD,
    attack,
    does,
    dummy,
    fighter,
    general,
    play,
    play_all,
    refusal,
    tick,
)

AXE = {**SWORD, "kind": "two-handed"}


@pytest.mark.parametrize(("sheet", "total"), [({}, 15), ({"reflex": 9}, 19), ({"reflex": 0}, 10)])
def test_reflex_is_dexterity_plus_level_unless_given(sheet, total):
    step = tick(
        does("Ann", general(hinders="Bob")), does("Bob", general()), dice="Ann priority 10; Bob priority 1"
    )
    assert play([dummy("Ann", 0, 0, **sheet), dummy("Bob", 1, 0)], step).priority[0] == ("Ann", total)


@pytest.mark.parametrize(
    ("weapon", "strength", "bonus"),
    [
        (SWORD, 5, 5),
        (BOW, 5, 3),
        (AXE, 5, 7),
        (AXE, -1, -2),
        ({**AXE, "style_bonus": 4}, 10, 19),
        ({**BOW, "style_bonus": 1}, 5, 4),
        ({**AXE, "style_bonus": 4, "damage_bonus": 1}, 5, 1),
        ({**SWORD, "damage_bonus": 0}, 5, 0),
    ],
)
def test_damage_bonus(weapon, strength, bonus):
    roster = [dummy("Ann", 0, 0, weapons=[weapon], strength=strength), dummy("Bob", 1, 0)]
    assert play(roster, tick(does("Ann", attack("Bob")), dice="Ann damage 4 critical 1")).damage == [
        4 + bonus
    ]


@pytest.mark.parametrize(
    ("reserves", "width"),
    [({}, 1), ({"attacks": 4}, 2), ({"tokens": 6}, 2), ({"dodges": 4}, 2), ({"attacks": 7}, 3)],
)
def test_the_largest_reserve_sets_the_board(reserves, width):
    roster = [dummy("Ann", 0, 0, **{"attacks": 0, "tokens": 0, **reserves})]
    assert play(roster, tick(does("Ann", *[general()] * width))).of("Ann", "general") == 3 - width
    assert "board" in refusal(roster, tick(does("Ann", *[general()] * (width + 1)))).lower()


def test_reserves_refill_only_when_a_round_begins():
    swing = tick(does("Ann", attack("Bob")), dice="Ann damage 1 critical 1")
    results = play_all([fighter("Ann", 0, 0), dummy("Bob", 1, 0)], *[swing] * 7)
    assert [result.of("Ann", "attacks") for result in results] == [5, 4, 3, 5, 4, 3, 5]


def test_a_spent_reserve_refuses_and_the_board_keeps_its_width():
    two = tick(does("Ann", general(), general()))
    results = play_all([dummy("Ann", 0, 0, attacks=0, general=4)], two, two, two, tick(), two)
    assert [bool(result.reason) for result in results] == [False, False, True, False, False]
    assert [result.of("Ann", "general") for result in results] == [2, 0, 0, 0, 2]


def test_a_refused_step_does_not_refill():
    spend, illegal = tick(does("Ann", general())), tick(does("Ann", before="5,5"))
    results = play_all([dummy("Ann", 0, 0)], spend, spend, spend, illegal, tick())
    assert [result.of("Ann", "general") for result in results] == [2, 1, 0, 0, 3]
