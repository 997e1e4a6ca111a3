"""Distance, cover and paths in a fight (G1 to G4)."""

import msgspec
import pytest

from combat.services.cerberus import events
from tests.support.cerberus.scenes import (
    BOW,
    PIKE,
    archer,
    attack,
    does,
    dummy,
    fighter,
    general,
    guard,
    mage,
    play,
    play_all,
    quick,
    refusal,
    tick,
)

SHOT = does("Ann", attack("Bob"))
PLAIN = "Ann damage 1 critical 1"


def raised(feet, *squares):
    return {"platforms": [{"feet": feet, "squares": list(squares)}]}


@pytest.mark.parametrize(
    ("at", "height", "feet"),
    [((2, 1), 0, 10), ((2, 2), 0, 15), ((3, 4), 0, 25), ((6, 6), 0, 40), ((4, 0), 15, 25), ((1, 0), 10, 10)],
)
def test_range_is_the_rounded_straight_line(at, height, feet):
    def shoot(reach):
        roster = [dummy("Ann", 0, 0, weapons=[{**BOW, "range": reach}]), dummy("Bob", *at)]
        return play_all(roster, tick(SHOT, dice=PLAIN), **(raised(height, at) if height else {}))[0]

    assert shoot(feet).damage == [4]
    assert f"{feet} ft away" in shoot(feet - 1).reason


@pytest.mark.parametrize(("at", "height", "damage"), [((1, 0), 5, [3]), ((1, 1), 2, [3]), ((1, 1), 5, [])])
def test_height_counts_against_reach(at, height, damage):
    roster = [fighter("Ann", 0, 0), dummy("Bob", *at)]
    assert play_all(roster, tick(SHOT, dice=PLAIN), **raised(height, at))[0].damage == damage


def test_height_counts_against_an_areas_radius():
    step = tick(does("Ann", quick("Blast", at=[5, 0])), dice="Ann damage 1 1")
    roster = [mage("Ann", 0, 0), dummy("Bob", 6, 0), dummy("Bea", 4, 0)]
    assert play(roster, step, **raised(10, [6, 0])).hits == [("Ann", "Bea", 2)]


def test_touching_a_walls_end_is_total_cover_however_high_one_stands():
    roster, ground = [archer("Ann", 0, 0), dummy("Bob", 3, 3)], raised(20, [0, 0])
    assert "cover" in refusal(roster, tick(SHOT), walls=[[[2, 2], [2, 0]]], **ground)
    assert play(roster, tick(SHOT, dice=PLAIN), walls=[[[2, 1], [2, 0]]], **ground).damage == [4]


def test_a_wall_stops_melee_and_opportunities():
    roster, walls = [guard("Ann", 0, 0), dummy("Bob", 1, 0)], [[[1, 0], [1, 1]]]
    assert "cover" in refusal(roster, tick(SHOT), walls=walls)
    assert play(roster, tick(does("Bob", before="2,0")), walls=walls).of("Bob", "at") == [2, 0]


@pytest.mark.parametrize(
    ("bob", "obstacle", "covered"),
    [
        ((5, 0), [4, 0], True),
        ((5, 0), [3, 0], False),
        ((5, 0), [5, 0], False),
        ((5, 0), [6, 0], False),
        ((5, 0), [4, 1], False),
        ((3, 3), [2, 2], True),
        ((3, 3), [2, 3], False),
        ((4, 2), [3, 1], True),
        ((4, 2), [3, 2], True),
        ((3, 1), [2, 0], False),
        ((1, 0), [0, 0], True),
        ((2, 0), [0, 0], False),
    ],
)
def test_light_cover_needs_the_inside_of_a_square_next_to_the_target(bob, obstacle, covered):
    step = tick(SHOT, dice="Ann chance 5" if covered else PLAIN)
    result = play([archer("Ann", 0, 0), dummy("Bob", *bob)], step, obstacles=[obstacle])
    assert result.damage == ([] if covered else [4])


def test_light_cover_never_counts_in_melee():
    roster = [dummy("Ann", 0, 0, weapons=[PIKE]), dummy("Bob", 2, 0)]
    assert play(roster, tick(SHOT, dice=PLAIN), obstacles=[[1, 0]]).damage == [3]


@pytest.mark.parametrize(
    ("path", "ground", "feet"),
    [
        ("1,1", {}, 5),
        ("1,1 2,2", {}, 15),
        ("1,1 2,2 3,3", {}, 20),
        ("1,1 2,2 3,3 4,4", {}, 30),
        ("1,0 0,0", {}, 10),
        ("1,0 2,0", {"obstacles": [[1, 0]]}, 15),
        ("1,1", {"obstacles": [[1, 1]]}, 15),
        ("1,0", {"obstacles": [[0, 0]]}, 5),
        ("1,0 2,0", raised(10, [1, 0]), 30),
        ("1,0", {"obstacles": [[1, 0]], **raised(10, [1, 0])}, 20),
        ("1,0", raised(2, [1, 0]), 5),
        ("1,0", raised(3, [1, 0]), 10),
    ],
)
def test_a_path_costs_its_rounded_sum(path, ground, feet):
    step = tick(does("Ann", before=path))
    assert (
        play([dummy("Ann", 0, 0, speed=feet)], step, **ground).of("Ann", "at")
        == step["declarations"][0]["move"]["path"][-1]
    )
    assert f"{feet} ft" in refusal([dummy("Ann", 0, 0, speed=feet - 5)], step, **ground)


@pytest.mark.parametrize(
    ("path", "legal"),
    [
        ("0,1 0,2", True),
        ("0,1", False),
        ("1,0 2,0", False),
        ("1,1", True),
        ("2,2", False),
        ("0,0", False),
        ("-1,0 0,0", False),
        ("1,1 2,2", False),
        ("1,1 1,2", True),
    ],
)
def test_what_a_path_may_cross(path, legal):
    roster = [dummy("Ann", 0, 0), dummy("Amy", 0, 1), dummy("Bob", 1, 0), dummy("Low", 1, 1, current_hp=0)]
    (result,) = play_all(roster, tick(does("Ann", before=path)), walls=[[[2, 2], [4, 2]]])
    assert (result.of("Ann", "at") != [0, 0], result.reason is None) == (legal, legal)


def test_a_blocked_path_is_cut_back_past_an_ally_and_only_the_rest_provokes():
    roster = [dummy("Ann", 0, 0), dummy("Amy", 2, 0), dummy("Bob", 3, 1), guard("Bea", 2, 1)]
    step = tick(
        does("Ann", before="1,0 2,0 3,0 4,0"),
        does("Bob", before="3,0"),
        dice="Ann priority 1; Bob priority 9",
    )
    assert play(roster, step).of("Ann", "at") == [1, 0]


def test_a_path_cut_to_nothing_provokes_nothing():
    step = tick(
        does("Ann", before="1,0 2,0"), does("Bob", before="1,0"), dice="Ann priority 1; Bob priority 9"
    )
    assert play([dummy("Ann", 0, 0), guard("Bob", 1, 1)], step).of("Ann", "at") == [0, 0]


def test_a_path_whose_end_an_ally_has_taken_stops_short():
    step = tick(does("Ann", general(), before="1,0 2,0"), does("Amy", before="2,0"))
    assert play([dummy("Ann", 0, 0), dummy("Amy", 2, 1)], step).of("Ann", "at") == [1, 0]


def test_a_stored_move_that_was_cut_short_keeps_its_field():
    stored = b'{"type":"Moved","who":"Ann","start":[0,0],"path":[[1,0]],"feet":5,"cut_short":true}'
    assert msgspec.json.encode(msgspec.json.decode(stored, type=events.Moved)) == stored
