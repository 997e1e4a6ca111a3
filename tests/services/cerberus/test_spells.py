"""Spells (C23 to C27)."""

import pytest

from tests.support.cerberus.scenes import (
    SPELLS,
    archer,
    attack,
    cast,
    does,
    dummy,
    fighter,
    general,
    mage,
    play,
    play_all,
    quick,
    refusal,
    release,
    tick,
)

ANN, BOB = mage("Ann", 0, 0), dummy("Bob", 5, 0)
SHOT = does("Bob", attack("Ann"))


@pytest.mark.parametrize(("spell", "ticks", "faces"), [("Bolt", 2, "1 2"), ("Storm", 3, "3")])
def test_a_spell_is_released_when_due_even_across_a_round(spell, ticks, faces):
    waiting = [tick(), tick(), tick(does("Ann", cast(spell))), *[tick()] * (ticks - 2)]
    result = play(
        [ANN, BOB], *waiting, tick(does("Ann", release(spell, target="Bob")), dice=f"Ann damage {faces}")
    )
    assert (result.hits, result.of("Ann", "spells", "casting")) == ([("Ann", "Bob", 3)], (3, []))


@pytest.mark.parametrize(
    "boards",
    [
        [[cast("Bolt"), release("Bolt", target="Bob")]],
        [[cast("Storm")], [release("Storm", target="Bob")]],
        [[cast("Bolt")], [], [release("Bolt", target="Bob")]],
        [[cast("Bolt")], [release("Bolt", target="Bob")] * 2],
        [[cast("Bolt")], [release("Bolt")]],
    ],
)
def test_a_release_that_is_early_late_repeated_or_unaimed_is_refused(boards):
    assert boards[0][0]["spell"] in refusal([ANN, BOB], *[tick(does("Ann", *board)) for board in boards])


def test_a_spell_not_released_is_lost_and_fills_no_slot():
    result = play([ANN], tick(does("Ann", cast("Bolt"))), tick(does("Ann", general(), general())))
    assert result.of("Ann", "casting", "spell_slots", "general") == ([], 19, 1)


def test_the_same_spell_may_be_under_way_twice():
    bolt = release("Bolt", target="Bob")
    begun, done = play_all(
        [ANN, BOB],
        tick(does("Ann", cast("Bolt"), cast("Bolt"))),
        tick(does("Ann", bolt, bolt), dice="Ann damage 1 1 2 2"),
    )
    assert (begun.of("Ann", "casting"), done.damage) == ([["Bolt", 0]] * 2, [2, 4])


def test_a_spell_may_be_begun_again_as_it_is_released():
    again = tick(does("Ann", cast("Bolt"), release("Bolt", target="Bob")), dice="Ann damage 1 1")
    result = play([ANN, BOB], tick(does("Ann", cast("Bolt"))), again, again)
    assert (result.damage, result.of("Ann", "casting", "spells")) == ([2], ([["Bolt", 0]], 0))


@pytest.mark.parametrize(
    ("hp", "dr", "casting"), [(32, 0, [["Hold", 8]]), (31, 0, []), (31, 1, [["Hold", 7]])]
)
def test_a_spell_breaks_above_a_quarter_of_maximum_hp(hp, dr, casting):
    roster = [mage("Ann", 0, 0, hp=hp, current_hp=20, dr=dr), archer("Bob", 5, 0)]
    result = play(roster, tick(does("Ann", cast("Hold")), SHOT, dice="Bob damage 5 critical 1"))
    assert result.of("Ann", "casting", "spells", "spell_slots") == (casting, 2, 19)


@pytest.mark.parametrize(("face", "casting"), [(1, [["Storm", 10], ["Hold", 4]]), (2, [["Hold", 5]])])
def test_each_spell_counts_its_own_damage(face, casting):
    first = tick(does("Ann", cast("Storm")), SHOT, dice="Bob damage 3 critical 1")
    second = tick(does("Ann", cast("Hold")), SHOT, dice=f"Bob damage {face} critical 1")
    assert (
        play([mage("Ann", 0, 0, hp=40), archer("Bob", 5, 0)], first, second).of("Ann", "casting") == casting
    )


@pytest.mark.parametrize(("face", "strikers"), [(1, "Bob"), (20, "Ann Bob")])
def test_priority_decides_whether_a_release_beats_the_arrow(face, strikers):
    step = tick(
        does("Ann", release("Bolt", target="Bob")),
        SHOT,
        dice=f"Ann priority {face} {'damage 1 1' * (face > 1)}; Bob priority 9 damage 6 critical 1",
    )
    roster = [mage("Ann", 0, 0, hp=32), archer("Bob", 5, 0)]
    assert play(roster, tick(does("Ann", cast("Bolt"))), step).strikers == strikers


def test_healing_does_not_undo_the_damage_against_a_spell():
    roster = [ANN, archer("Bob", 5, 0), mage("Amy", 0, 1)]
    step = tick(
        does("Ann", cast("Hold")),
        SHOT,
        does("Amy", quick("Cure", target="Ann")),
        dice="Bob damage 3 critical 1; Amy damage 8",
    )
    result = play(roster, step)
    assert (result.strikers, result.of("Ann", "hp", "casting")) == ("Bob", (100, [["Hold", 6]]))


def test_a_quickened_spell_costs_four_more_slots_and_cannot_be_broken():
    step = tick(
        SHOT, does("Ann", quick("Storm", target="Bob")), dice="Bob damage 6 critical 20; Ann damage 4"
    )
    result = play([mage("Ann", 0, 0, hp=20), archer("Bob", 5, 0)], step)
    assert (result.damage, result.of("Ann", "spells", "spell_slots", "casting")) == ([18, 4], (2, 14, []))


def test_dice_scale_with_caster_level_and_allow_no_dodge():
    roster = [
        mage("Ann", 0, 0, spells=[{**SPELLS[1], "per_caster_level": True}]),
        dummy("Bob", 5, 0, dodges=2, dr=1),
    ]
    step = tick(does("Ann", quick("Bolt", target="Bob")), dice="Ann damage 1 2 3 4 5 6")
    assert play(roster, step).damage == [20]


def test_an_area_hits_all_who_stand_in_it_in_roster_order():
    roster = [
        fighter("Bob", 2, 2, dr=2, dodges=1),
        dummy("Amy", 0, 2, dr=50),
        ANN,
        dummy("Low", 1, 1, current_hp=0),
        dummy("Far", 3, 1),
        dummy("Hid", 2, 0),
    ]
    step = tick(does("Ann", cast("Hold"), quick("Blast", at=[1, 1])), dice="Ann damage 3 4")
    result = play(roster, step, walls=[[[2, 0], [2, 1]]], obstacles=[[1, 2], [1, 1]])
    assert result.hits == [("Ann", "Bob", 5), ("Ann", "Amy", 0), ("Ann", "Ann", 7)]
    assert result.of("Ann", "casting") == [["Hold", 7]]


def test_an_area_that_fells_its_caster_still_hits_the_rest():
    step = tick(does("Ann", quick("Blast", at=[1, 0])), dice="Ann damage 3 4")
    assert play([mage("Ann", 0, 0, hp=1), dummy("Bob", 2, 0)], step).damage == [7, 7]


def test_an_empty_area_is_still_rolled():
    assert play([ANN], tick(does("Ann", quick("Blast", at=[5, 5])), dice="Ann damage 3 4")).hits == []


def test_an_area_whose_centre_is_walled_off_is_lost():
    step = tick(
        does("Ann", quick("Blast", at=[5, 0])),
        does("Bob", quick("Wall", wall=[[3, 0], [3, 2]])),
        dice="Ann priority 1; Bob priority 9",
    )
    assert play([ANN, mage("Bob", 5, 0)], step).hits == []


@pytest.mark.parametrize(("dice", "damage"), [("chance 5", []), ("chance 1 damage 1 1", [2])])
def test_light_cover_counts_against_a_targeted_spell(dice, damage):
    step = tick(does("Ann", quick("Bolt", target="Bob")), dice=f"Ann {dice}")
    assert play([ANN, BOB], step, obstacles=[[4, 0]]).damage == damage


@pytest.mark.parametrize(
    ("wall", "legal"),
    [
        ([[3, 0], [3, 6]], True),
        ([[3, 0], [4, 6]], True),
        ([[3, 0], [3, 7]], False),
        ([[3, 0], [3, 0]], False),
        ([[3, -1], [3, 2]], False),
        ([[0, 10], [2, 10]], True),
        ([[12, 0], [12, 2]], True),
        ([[12, 0], [13, 0]], False),
        ([[3, 0], [4, 1]], False),
        ([[3, 0], [6, 1]], False),
        ([[3, 0], [5, 1]], True),
    ],
)
def test_where_a_wall_may_stand(wall, legal):
    (result,) = play_all([ANN], tick(does("Ann", quick("Wall", wall=wall))), walls=[[[2, 0], [2, 9]]])
    assert result.of("Ann", "spell_slots") == (15 if legal else 20)


def test_a_wall_outlasts_the_round_and_its_caster():
    roster = [mage("Ann", 2, 0, hp=1), archer("Bob", 3, 0), dummy("Amy", 0, 0)]
    wall = does("Ann", quick("Wall", wall=[[3, 0], [3, 2]]), quick("Blast", at=[2, 0]))
    steps = [tick(wall, dice="Ann damage 1 1"), tick(), tick(), tick()]
    assert "cover" in refusal(roster, *steps, tick(does("Bob", attack("Amy"))))
    assert "wall" in refusal(roster, *steps, tick(does("Bob", before="2,0")))


def test_a_wall_is_lost_if_a_cut_path_leaves_it_out_of_range():
    roster = [mage("Ann", 0, 0), dummy("Bob", 1, 1), archer("Bea", 15, 0), dummy("Amy", 12, 0)]
    step = tick(
        does("Ann", quick("Wall", wall=[[14, 0], [14, 2]]), before="1,0 2,0"),
        does("Bob", before="1,0"),
        dice="Ann priority 1; Bob priority 9",
    )
    shot = tick(does("Bea", attack("Amy")), dice="Bea damage 1 critical 1")
    assert play(roster, step, shot).damage == [4]


@pytest.mark.parametrize(
    ("target", "before", "after"), [("Amy", 50, 56), ("Amy", 97, 100), ("Amy", 0, 6), ("Ann", 50, 56)]
)
def test_healing_ignores_dr_stops_at_the_maximum_and_is_no_hit(target, before, after):
    roster = [mage("Ann", 0, 0, current_hp=50), dummy("Amy", 6, 0, current_hp=before, dr=3)]
    result = play(
        roster, tick(does("Ann", quick("Cure", target=target)), dice="Ann damage 6"), obstacles=[[5, 0]]
    )
    assert (result.hits, result.of(target, "hp")) == ([], after)


def test_healing_is_lost_if_its_target_has_left():
    step = tick(
        does("Ann", quick("Cure", target="Amy")),
        does("Amy", before="7,0"),
        dice="Ann priority 1; Amy priority 9",
    )
    assert play([ANN, dummy("Amy", 6, 0, current_hp=50), BOB], step).of("Amy", "hp") == 50
