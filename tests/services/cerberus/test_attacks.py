"""Defences, damage, attacks of opportunity and falling (C15 to C22)."""

import pytest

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
    general,
    guard,
    mage,
    play,
    play_all,
    quick,
    tick,
)

SWING = does("Ann", attack("Bob"))
PLAIN = "Ann damage 1 critical 1"
DEFLECT = {"feats": ["Deflect Projectiles"]}
CRATE = {"obstacles": [[4, 0]]}


def duel(answer, ann, bob, damage=""):
    return tick(SWING, dice=f"Ann duel {ann} damage {damage}; Bob duel {bob}", answers=f"Bob {answer}")


def test_the_target_is_asked_for_each_attack_while_a_defence_is_left():
    step = tick(
        does("Ann", *[attack("Bob")] * 4),
        dice="Ann duel 1 1 damage 1 2 critical 1 1; Bob duel 9 9",
        answers="Bob take, dodge, parry",
    )
    result = play([fighter("Ann", 0, 0, attacks=12), fighter("Bob", 1, 0, attacks=3, dodges=1)], step)
    assert (result.damage, result.of("Bob", "attacks", "dodges", "at")) == ([3, 4], (2, 0, [1, 0]))


def test_a_dodge_needs_no_board_slot():
    step = tick(SWING, does("Bob", general(), general()), dice="Ann duel 1; Bob duel 9", answers="Bob dodge")
    assert play([fighter("Ann", 0, 0), dummy("Bob", 1, 0, dodges=1)], step).hits == []


@pytest.mark.parametrize(
    ("others", "ground", "room"),
    [
        ([dummy("Bea", 0, 1)], {}, False),
        ([dummy("Bea", 0, 1, current_hp=0)], {}, True),
        ([], {"walls": [[[0, 1], [1, 1]]]}, False),
        ([], {"obstacles": [[0, 1]]}, True),
        ([], {"platforms": [{"feet": 100, "squares": [[0, 1]]}]}, True),
    ],
)
def test_a_dodge_needs_room_at_any_cost(others, ground, room):
    roster = [fighter("Ann", 1, 0), dummy("Bob", 0, 0, dodges=1), dummy("Amy", 1, 1), *others]
    assert play(roster, tick(SWING, dice=PLAIN, answers="Bob take" * room), **ground).damage == [3]


@pytest.mark.parametrize(
    ("sheet", "earlier", "actions", "possible"),
    [
        ({"weapons": [BOW, SWORD]}, [], [], True),
        ({"shield_level": 0}, [], [general()], True),
        ({"weapons": [BOW]}, [], [], False),
        ({"shield_level": 0, "attacks": 0}, [], [], False),
        ({"shield_level": 0}, [], [general(), general()], False),
        ({"shield_level": 0}, [], [general(), cast("Hold")], False),
        ({"shield_level": 0}, [cast("Storm")], [general()], False),
        ({"shield_level": 0}, [cast("Hold")], [general()], True),
    ],
)
def test_a_parry_needs_gear_an_attack_and_a_free_slot(sheet, earlier, actions, possible):
    dice, answers = ("Ann duel 1; Bob duel 9", "Bob parry") if possible else (PLAIN, "")
    step = tick(SWING, does("Bob", *actions), dice=dice, answers=answers)
    result = play([fighter("Ann", 0, 0), mage("Bob", 1, 0, **sheet)], tick(does("Bob", *earlier)), step)
    assert result.damage == ([] if possible else [3])


@pytest.mark.parametrize(
    ("shield", "level", "damage"), [(2, 0, []), (3, 1, []), (1, 0, [3]), (0, 0, [3]), (2, 2, [3])]
)
def test_a_shield_stops_or_halves_a_projectile_by_its_margin(shield, level, damage):
    roster = [
        dummy("Ann", 0, 0, weapons=[{**BOW, "level": level}]),
        dummy("Bob", 5, 0, shield_level=shield, dr=1, **DEFLECT),
    ]
    assert play(roster, duel("parry", 1, 9, "6" * len(damage))).damage == damage


@pytest.mark.parametrize("sheet", [{"shield_level": 0, **DEFLECT}, {"shield_level": 5}, DEFLECT])
def test_no_parry_of_a_projectile_without_the_feat_and_a_good_enough_shield(sheet):
    roster = [dummy("Ann", 0, 0, weapons=[{**BOW, "level": 1}]), fighter("Bob", 1, 0, **sheet)]
    assert play(roster, tick(SWING, dice=PLAIN)).damage == [4]


@pytest.mark.parametrize("gear", [{"weapons": [SWORD]}, {"shield_level": 0}])
@pytest.mark.parametrize(("face", "damage"), [(1, 3), (20, 9)])
def test_a_parry_halves_a_spell_before_dr_and_a_spell_has_no_critical(gear, face, damage):
    step = tick(
        does("Ann", quick("Bolt", target="Bob")),
        dice=f"Ann duel {face} damage 6 5; Bob duel 9",
        answers="Bob parry",
    )
    assert play([mage("Ann", 0, 0), dummy("Bob", 5, 0, dr=2, **gear)], step).damage == [damage]


@pytest.mark.parametrize("answer", ["dodge", "parry"])
@pytest.mark.parametrize(("ties", "damage"), [("defender", []), ("attacker", [3])])
def test_a_tied_duel(answer, ties, damage):
    roster = [fighter("Ann", 0, 0), fighter("Bob", 1, 0, dodges=1)]
    assert play(roster, duel(answer, 9, 9, "1" * len(damage)), rules={"ties": ties}).damage == damage


@pytest.mark.parametrize(("face", "damage"), [(11, []), (12, [4])])
def test_light_cover_adds_two_to_a_defence_in_place_of_the_chance(face, damage):
    roster = [archer("Ann", 0, 0), dummy("Bob", 5, 0, dodges=1)]
    assert play(roster, duel("dodge", face, 9, "1" * len(damage)), **CRATE).damage == damage


def test_the_quarter_bonus_leaves_cover_out():
    step = tick(
        SWING,
        does("Bob", general(), speaks=True),
        dice="Ann duel 16 damage 1; Bob duel 10",
        answers="Bob dodge",
    )
    roster = [archer("Ann", 0, 0), dummy("Bob", 5, 0, dodges=1)]
    assert play(roster, step, rules={"declaration_bonus": "+25%"}, **CRATE).damage == [4]


@pytest.mark.parametrize(("dice", "damage"), [("chance 4 damage 1 critical 1", [4]), ("chance 5", [])])
def test_taking_a_shot_in_light_cover_leaves_four_chances_in_five(dice, damage):
    roster = [archer("Ann", 0, 0), dummy("Bob", 5, 0, dodges=1)]
    assert play(roster, tick(SWING, dice=f"Ann {dice}", answers="Bob take"), **CRATE).damage == damage


@pytest.mark.parametrize(
    ("weapon", "critical", "dr", "damage"),
    [
        ({}, 19, 1, 5),
        ({}, 20, 1, 11),
        ({"critical": 3}, 20, 1, 17),
        ({}, 1, 50, 0),
        ({"damage_bonus": -9}, 20, 0, 0),
    ],
)
def test_damage_and_criticals_without_a_duel(weapon, critical, dr, damage):
    roster = [fighter("Ann", 0, 0, weapons=[{**SWORD, **weapon}]), dummy("Bob", 1, 0, dr=dr)]
    result = play(roster, tick(SWING, dice=f"Ann damage 4 critical {critical}"))
    assert (result.damage, result.of("Bob", "hp")) == ([damage], 100 - damage)


@pytest.mark.parametrize(("ann", "bob", "damage"), [(20, 19, [12]), (19, 1, [6]), (20, 20, [])])
def test_a_natural_twenty_is_critical_only_in_a_duel_won(ann, bob, damage):
    roster = [fighter("Ann", 0, 0), dummy("Bob", 1, 0, dodges=1)]
    assert play(roster, duel("dodge", ann, bob, "4" * len(damage))).damage == damage


def test_a_halved_arrow_is_not_critical():
    roster = [archer("Ann", 0, 0), dummy("Bob", 5, 0, shield_level=1, **DEFLECT)]
    assert play(roster, duel("parry", 20, 20, "5")).damage == [4]


@pytest.mark.parametrize(
    ("ann", "start", "path", "offered"),
    [
        (guard("Ann", 1, 1), (2, 1), "3,1", True),
        (guard("Ann", 1, 1), (2, 1), "2,2 1,2 0,2", True),
        (guard("Ann", 1, 1), (3, 1), "2,1", False),
        (guard("Ann", 1, 1), (3, 1), "2,1 3,1 2,1 3,1", True),
        (guard("Ann", 1, 1), (3, 1), "4,1", False),
        (guard("Ann", 1, 1, weapons=[BOW, PIKE, SWORD]), (3, 1), "4,1", True),
        (guard("Ann", 1, 1, weapons=[SWORD, PIKE]), (3, 1), "4,1", False),
        (guard("Ann", 1, 1, weapons=[BOW]), (2, 1), "3,1", False),
        (guard("Ann", 1, 1, current_hp=0), (2, 1), "3,1", False),
        (guard("Ann", 1, 1, side="foes"), (2, 1), "3,1", False),
        (guard("Ann", 1, 1, attacks=0), (2, 1), "3,1", False),
        (fighter("Ann", 1, 1), (2, 1), "3,1", False),
    ],
)
def test_an_opportunity_is_offered_once_a_move_and_passing_is_free(ann, start, path, offered):
    result = play([ann, dummy("Bob", *start)], tick(does("Bob", before=path), answers="Ann pass" * offered))
    assert (result.hits, result.of("Ann", "attacks")) == ([], ann["reserves"]["attacks"])


def test_opportunities_go_by_the_roster_and_stop_when_the_mover_falls():
    roster = [guard("Amy", 0, 1), guard("Ann", 0, 0), guard("Abe", 1, 1), dummy("Bob", 1, 0, hp=6)]
    step = tick(
        does("Abe"),
        does("Ann"),
        does("Bob", before="2,0 3,0"),
        dice=f"{PLAIN}; Amy damage 1 critical 1",
        answers="Ann strike; Amy strike",
    )
    result = play(roster, step)
    assert (result.strikers, result.of("Bob", "at", "hp")) == ("Amy Ann", ([1, 0], 0))


@pytest.mark.parametrize(
    ("cost", "actions", "strikes", "left"),
    [("attack", 0, 2, 4), ("attack", 1, 1, 5), ("attack", 2, 0, 6), ("free", 2, 3, 6)],
)
def test_opportunity_cost(cost, actions, strikes, left):
    roster = [guard("Ann", 1, 1), dummy("Bob", 2, 0), dummy("Bea", 2, 1), dummy("Ben", 2, 2)]
    moves = [does(each["name"], before=f"3,{row}") for row, each in enumerate(roster[1:])]
    step = tick(
        does("Ann", *[general()] * actions),
        *moves,
        dice=f"Ann damage {'1 ' * strikes} critical {'1 ' * strikes}",
        answers=f"Ann {', '.join(['strike'] * strikes)}" if strikes else "",
    )
    result = play(roster, step, rules={"opportunity_cost": cost})
    assert (len(result.hits), result.of("Ann", "attacks")) == (strikes, left)


def test_an_opportunity_is_a_duel_like_any_other_with_the_speakers_bonus():
    step = tick(
        does("Ann", general(), speaks=True),
        does("Bob", before="2,0"),
        dice="Ann duel 5 damage 1; Bob duel 9",
        answers="Ann strike; Bob parry",
    )
    result = play([guard("Ann", 0, 0), fighter("Bob", 1, 0)], step)
    assert (result.damage, result.of("Bob", "at", "attacks")) == ([3], ([2, 0], 5))


def test_the_fallen_stop_at_zero_and_lose_their_spells_and_move():
    roster = [fighter("Ann", 0, 0), mage("Bob", 1, 0, current_hp=2)]
    step = tick(
        SWING, does("Bob", cast("Storm"), general(), before="1,1"), dice=f"{PLAIN} priority 9; Bob priority 1"
    )
    result = play(roster, step)
    assert (result.damage, result.of("Bob", "hp", "casting", "at")) == ([3], (0, [], [1, 0]))


def test_the_fallen_block_nobody_and_stand_where_they_lie():
    roster = [dummy("Ann", 0, 0), dummy("Bob", 1, 0, current_hp=0), mage("Bea", 5, 0)]
    cure = tick(does("Ann", before="1,0"), does("Bea", quick("Cure", target="Bob")), dice="Bea damage 5")
    healed, moved = play_all(roster, cure, tick(does("Bob", before="2,0")))
    assert (healed.of("Ann", "at"), healed.of("Bob", "at", "hp")) == ([1, 0], ([1, 0], 5))
    assert moved.of("Bob", "at") == [2, 0]


def test_one_healed_in_the_tick_of_their_fall_has_still_lost_their_actions():
    roster = [archer("Ann", 0, 0), archer("Bob", 5, 0, current_hp=2), mage("Bea", 6, 0)]
    step = tick(
        SWING,
        does("Bob", attack("Ann"), after="5,1"),
        does("Bea", quick("Cure", target="Bob")),
        dice=f"{PLAIN} priority 9; Bea priority 5 damage 5; Bob priority 1",
    )
    result = play(roster, step)
    assert (result.strikers, result.of("Bob", "hp", "at")) == ("Ann", (5, [5, 0]))
