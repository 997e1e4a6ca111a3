"""Damage, finishing, the damage track and recovery (Y4, Y16 to Y20)."""

import pytest

from tests.support.cypher.scenes import BOTH, DEBILITATED, attack, blast, defend, left, play, recover, refusal


@pytest.mark.parametrize(
    ("orc", "step", "damage", "after"),
    [
        ({"health": 5}, attack(9), [4], (1, "standing")),
        ({"health": 4}, attack(9), [4], (0, "dead")),
        ({"health": 1}, attack(9, finish="kill"), [4], (0, "dead")),
        ({"health": 4}, attack(9, finish="incapacitate"), [4], (0, "incapacitated")),
        ({"health": 4}, attack(assets=3, finish="incapacitate"), [4], (0, "incapacitated")),
        ({"health": 4, "armor": 1}, attack(9), [3], (1, "standing")),
        ({"health": 5}, attack(17, convert="distract"), [4], (1, "standing")),
        ({"health": 5}, attack(20, effect="stun"), [8], (0, "dead")),
        ({}, attack(9, finishes=True), [4], (0, "dead")),
        ({"armor": 9}, attack(9, finishes=True), [0], (0, "dead")),
        ({}, attack(8, finishes=True), [], (50, "standing")),
        ({}, attack(8, mode="Blast", damage_effort=1, finishes=True), [1], (49, "standing")),
        ({"health": 1}, attack(8, mode="Blast", damage_effort=1), [1], (0, "standing")),
    ],
)
def test_y4_what_finishes_an_npc(orc, step, damage, after):
    result = play(step, orc=orc)
    assert (result.damage, result.of("Orc", "health", "state")) == (damage, after)


def test_y4_any_hit_finishes_an_npc_left_standing_at_0():
    result = play(attack(8, mode="Blast", damage_effort=1), attack(9), orc={"health": 1})
    assert result.of("Orc", "state") == "dead"


def test_y4_the_choice_holds_for_all_whom_the_roll_finishes():
    result = play(blast(9, finish="incapacitate"), orc={"health": 2}, imp={"health": 4})
    assert [result.of(name, "state") for name in BOTH] == ["incapacitated"] * 2


@pytest.mark.parametrize(
    "step", [attack(9, finish="kill"), attack(2, finish="kill"), defend(9, finish="kill")]
)
def test_y4_any_other_roll_offers_no_such_choice(step):
    assert "finishes nobody" in refusal(step)


@pytest.mark.parametrize("step", [attack(9), blast(9), defend(9)])
@pytest.mark.parametrize(("finish", "state"), [("kill", "dead"), ("incapacitate", "incapacitated")])
def test_a_fallen_npc_takes_no_part(step, finish, state):
    assert refusal(attack(9, finishes=True, finish=finish), step) == f"Orc is {state}."


@pytest.mark.parametrize(
    ("armor", "step", "damage"),
    [
        (0, attack(9, mode="Knife"), [2]),
        (0, attack(9, mode="Maul"), [6]),
        (0, attack(9, mode="Dart"), [3]),
        (0, attack(9, damage_effort=2), [10]),
        (0, attack(8, damage_effort=2), []),
        (2, attack(18, damage_effort=1), [7]),
        (5, attack(9), [0]),
        (0, blast(9, damage_effort=2), [8, 1]),
        (0, blast(9), [4]),
        (0, blast(6, effort=1), [4]),
        (0, blast(1, damage_effort=3), [1, 1]),
        (0, blast(17, damage_effort=1), [7, 1]),
        (0, blast(difficulty=7, damage_effort=1), [1, 1]),
        (1, blast(9, damage_effort=1), [5, 0]),
        (3, attack(9, mode="Ray", at=BOTH, damage_effort=1), [6, 1]),
        (0, attack(9, at=BOTH, damage_effort=1), [7]),
    ],
)
def test_y16_damage_to_npcs(armor, step, damage):
    result = play(step, orc={"armor": armor}, imp={"armor": armor, "level": 6})
    assert result.damage == damage
    assert sum(result.of(name, "health") for name in BOTH) == 100 - sum(damage)


@pytest.mark.parametrize(
    ("sheet", "health", "damage"),
    [({"level": 1}, 3, 1), ({"level": 5}, 15, 5), ({"health": 7, "damage": 8}, 7, 8), ({"damage": 0}, 9, 0)],
)
def test_y17_an_npcs_numbers_follow_its_level(sheet, health, damage):
    result = play(defend(2), orc={"health": None, **sheet})
    assert (result.of("Orc", "health"), result.whole["hits"]) == (health, [["Orc", "Ann", damage]])


@pytest.mark.parametrize(
    ("pools", "ruling", "taken", "after"),
    [
        ((9, 9, 9), {"damage": 5}, 3, (6, 9, 9, "hale")),
        ((9, 9, 9), {"damage": 1}, 0, (9, 9, 9, "hale")),
        ((9, 9, 9), {"damage": 5, "ambient": True}, 5, (4, 9, 9, "hale")),
        ((9, 9, 9), {"damage": 5, "pool": "speed"}, 5, (9, 4, 9, "hale")),
        ((9, 9, 9), {"damage": 5, "stat": "intellect"}, 3, (6, 9, 9, "hale")),
        ((3, 9, 9), {"damage": 5}, 3, (0, 9, 9, "impaired")),
        ((3, 9, 9), {"damage": 8}, 6, (0, 6, 9, "impaired")),
        ((0, 9, 9), {"damage": 5}, 3, (0, 6, 9, "impaired")),
        ((9, 9, 2), {"damage": 5, "pool": "intellect"}, 5, (6, 9, 0, "impaired")),
        ((9, 2, 9), {"damage": 5, "pool": "speed"}, 5, (6, 0, 9, "impaired")),
        ((0, 9, 2), {"damage": 5, "pool": "intellect"}, 5, (0, 6, 0, "debilitated")),
        ((2, 0, 9), {"damage": 7}, 5, (0, 0, 6, "debilitated")),
        ((2, 2, 9), {"damage": 7}, 5, (0, 0, 8, "debilitated")),
        ((2, 2, 2), {"damage": 30}, 28, (0, 0, 0, "dead")),
    ],
)
def test_y18_y19_damage_to_a_pc_with_armor_2(pools, ruling, taken, after):
    result = play(defend(2, **ruling), ann=left(*pools, armor=2))
    assert (result.damage, result.ann) == ([taken], after)


@pytest.mark.parametrize(
    ("pools", "step", "damage", "after"),
    [
        ((3, 9, 9), attack(9, effort=1), [4], (0, 9, 9, "impaired")),
        ((4, 9, 0), attack(9, effort=1), [4], (0, 9, 0, "debilitated")),
        ((2, 3, 9), defend(2, effort=1), [3], (0, 0, 8, "debilitated")),
        ((0, 9, 0), defend(9), [], (0, 9, 0, "debilitated")),
    ],
)
def test_y19_spending_moves_the_track_and_the_roll_still_lands(pools, step, damage, after):
    result = play(step, ann=left(*pools))
    assert (result.damage, result.ann) == (damage, after)


@pytest.mark.parametrize(
    ("sheet", "step", "why"),
    [
        (DEBILITATED, attack(9), "can't attack"),
        (DEBILITATED, defend(9, effort=1), "can't use Effort"),
        *((left(0, 0, 0), step, "Ann is dead") for step in (attack(9), defend(9), recover(3, might=1))),
        (left(0, 0, 0), attack(2, 9, who="Bo", rerolls=["Ann"]), "Ann is dead"),
    ],
)
def test_y19_what_the_track_forbids(sheet, step, why):
    assert why in refusal(step, ann=sheet)


@pytest.mark.parametrize(
    ("sheet", "step", "after"),
    [
        (left(5, 5, 5), recover(4, might=2, speed=2, intellect=1), (7, 7, 6, "hale")),
        (left(5, 5, 5, tier=3, recovery_bonus=2), recover(6, speed=11), (5, 16, 5, "hale")),
        (left(5, 5, 5), recover(6, might=1), (6, 5, 5, "hale")),
        (left(19, 5, 5), recover(6, might=7), (20, 5, 5, "hale")),
        (left(0, 0, 5), recover(1, intellect=2), (0, 0, 7, "debilitated")),
        (left(0, 0, 5), recover(1, might=2), (2, 0, 5, "impaired")),
        (left(0, 0, 5), recover(1, might=1, speed=1), (1, 1, 5, "hale")),
    ],
)
def test_y20_a_recovery_is_shared_out(sheet, step, after):
    result = play(step, ann=sheet)
    assert (result.ann, result.cost, result.checks, result.damage) == (after, 0, [], [])


@pytest.mark.parametrize(
    ("steps", "why"),
    [
        ([recover(4, might=3, speed=3)], "6 points, and the roll gave 5"),
        ([recover(1)] * 5, "all four"),
        ([{**recover(1, 6), "rerolls": ["Ann"]}], "no d20"),
    ],
)
def test_y20_the_limits_of_recovery(steps, why):
    assert why in refusal(*steps)
