"""Declarations: their cost, speed and legality (C5 to C9)."""

import pytest

from tests.support.cerberus.scenes import (
    BOW,
    SPELLS,
    SWORD,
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


def east(count):
    return " ".join(f"{x},0" for x in range(1, count + 1))


def test_holding_costs_nothing():
    result = play([fighter("Ann", 0, 0), dummy("Bob", 1, 0)], tick(does("Ann")))
    assert result.of("Ann", "attacks", "spells", "general", "at") == (6, 3, 3, [0, 0])


def test_a_spell_is_paid_for_once_and_its_slots_never_return():
    steps = tick(does("Ann", cast("Storm"))), tick(), tick(), tick()
    results = play_all([mage("Ann", 0, 0)], *steps)
    assert [each.of("Ann", "spells", "spell_slots") for each in results] == [(2, 18)] * 3 + [(3, 18)]


def test_a_long_spell_fills_a_board_slot_in_its_middle_tick():
    roster, begin = [mage("Ann", 0, 0)], tick(does("Ann", cast("Storm")))
    assert play(roster, begin, tick(does("Ann", general()))).of("Ann", "general") == 2
    assert "board" in refusal(roster, begin, tick(does("Ann", general(), general()))).lower()


def test_nothing_is_refunded_to_one_who_falls_first():
    roster = [fighter("Ann", 0, 0), fighter("Bob", 1, 0, current_hp=3)]
    step = tick(
        does("Ann", attack("Bob")),
        does("Bob", attack("Ann"), general()),
        dice="Ann priority 9 damage 1 critical 1; Bob priority 1",
    )
    assert play(roster, step).of("Bob", "hp", "attacks", "general") == (0, 5, 2)


@pytest.mark.parametrize(("bonus", "total"), [("+5", 20), ("+25%", 18), ("none", 15)])
def test_only_the_first_open_declaration_earns_the_bonus(bonus, total):
    step = tick(
        does("Ann", general(hinders="Bob"), speaks=True),
        does("Bob", general(), speaks=True),
        dice="Ann priority 10; Bob priority 9",
    )
    result = play([dummy("Ann", 0, 0), dummy("Bob", 1, 0)], step, rules={"declaration_bonus": bonus})
    assert result.priority == [("Ann", total), ("Bob", 14)]


@pytest.mark.parametrize("first_speaker", ["race", "gm"])
def test_an_open_move_earns_nothing_and_leaves_the_bonus_to_the_next(first_speaker):
    step = tick(
        does("Bob", before="2,0", speaks=True),
        does("Ann", general(hinders="Bob"), speaks=True),
        dice="Ann priority 10; Bob priority 10",
    )
    result = play([dummy("Ann", 0, 0), dummy("Bob", 1, 0)], step, rules={"first_speaker": first_speaker})
    assert result.priority == [("Ann", 20), ("Bob", 15)]


@pytest.mark.parametrize(
    ("speaker", "bonus", "ann", "bob", "hit"),
    [
        ("Ann", "+5", 10, 14, True),
        ("Ann", "+5", 10, 15, False),
        ("Bob", "+5", 15, 10, False),
        ("Bob", "+5", 16, 10, True),
        ("Ann", "+25%", 11, 14, True),
        ("Ann", "+25%", 10, 13, False),
        ("Ann", "none", 10, 10, False),
    ],
)
def test_the_bonus_counts_in_attack_and_defence(speaker, bonus, ann, bob, hit):
    step = tick(
        does("Ann", attack("Bob"), speaks=speaker == "Ann"),
        does("Bob", general(), speaks=speaker == "Bob"),
        dice=f"Ann duel {ann} {'damage 1' * hit}; Bob duel {bob}",
        answers="Bob dodge",
    )
    roster = [fighter("Ann", 0, 0), dummy("Bob", 1, 0, dodges=1)]
    assert play(roster, step, rules={"declaration_bonus": bonus}).damage == [3] * hit


@pytest.mark.parametrize(
    ("earlier", "actions", "speed", "most"),
    [
        ([], [], 30, 6),
        ([], [general()], 30, 6),
        ([], [general(), general()], 30, 3),
        ([], [general(), general()], 25, 2),
        ([], [cast("Hold")], 30, 3),
        ([], [cast("Hold"), general()], 30, 3),
        ([], [quick("Hold")], 30, 3),
        ([cast("Storm")], [], 30, 3),
        ([cast("Hold")], [release("Hold")], 30, 3),
        ([cast("Hold")], [], 30, 6),
    ],
)
def test_speed(earlier, actions, speed, most):
    roster, first = [mage("Ann", 0, 0, speed=speed)], tick(does("Ann", *earlier))
    assert play(roster, first, tick(does("Ann", *actions, before=east(most)))).of("Ann", "at") == [most, 0]
    assert f"{most * 5} ft" in refusal(roster, first, tick(does("Ann", *actions, before=east(most + 1))))


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        (does("Ann", attack("Bob")), "10 ft away, beyond 5 ft"),
        (does("Ann", attack("Bob"), after="1,0"), "10 ft away, beyond 5 ft"),
        (does("Ann", attack("Far", weapon="Bow")), "65 ft away"),
        (does("Ann", attack("Hid", weapon="Bow")), "cover"),
        (does("Ann", attack("Low", weapon="Bow")), "down"),
        (does("Ann", attack("Ann")), "themselves"),
        (does("Ann", attack("Bob", weapon="Spoon")), "Spoon"),
        (does("Ann", cast("Wish")), "Wish"),
        (does("Ann", release("Bolt", target="Bob")), "Bolt"),
        (does("Ann", quick("Bolt")), "Bolt"),
        (does("Ann", quick("Bolt", target="Ann")), "themselves"),
        (does("Ann", quick("Bolt", target="Hid")), "cover"),
        (does("Ann", quick("Blast")), "Blast"),
        (does("Ann", quick("Blast", at=[13, 0])), "65 ft away"),
        (does("Ann", quick("Blast", at=[0, 4])), "cover"),
        (does("Ann", quick("Blast", at=[-1, 0])), "map"),
        (does("Ann", quick("Cure", target="Far")), "65 ft away"),
        (does("Ann", quick("Cure", target="Hid")), "cover"),
        (does("Ann", quick("Wall")), "Wall"),
        (does("Ann", general(hinders="Bob")), "10 ft away, beyond 5 ft"),
        (does("Ann", general(hinders="Amy")), "enemy"),
        (does("Ann", quick("Hold", hinders="Far")), "65 ft away"),
        (does("Low", general()), "down"),
        (does("Low", before="4,1"), "down"),
    ],
)
def test_refusals_name_their_cause_and_change_nothing(declared, cause):
    roster = [
        mage("Ann", 0, 0, weapons=[SWORD, BOW]),
        dummy("Amy", 0, 1),
        dummy("Bob", 2, 0),
        dummy("Far", 13, 0),
        dummy("Hid", 0, 3),
        dummy("Low", 3, 1, current_hp=0),
    ]
    refused = tick(does("Bob", general(), after="3,0"), declared, dice="Ann damage 1", answers="Bob take")
    before, after = play_all(roster, tick(), refused, walls=[[[0, 3], [1, 3]]])
    assert cause in after.reason
    assert after.combatants == before.combatants


@pytest.mark.parametrize(
    ("sheet", "action", "cause"),
    [
        ({"tokens": 0}, cast("Bolt"), "spell"),
        ({"spell_slots": 1}, cast("Storm"), "slot"),
        ({"spell_slots": 4}, quick("Hold"), "slot"),
        ({"feats": []}, quick("Hold"), "Quicken"),
        ({"general": 0}, general(), "general"),
        ({"attacks": 0, "weapons": [SWORD]}, attack("Bob"), "attack"),
        ({}, attack("Bob"), "weapon"),
    ],
)
def test_overspending_is_refused(sheet, action, cause):
    assert cause in refusal([mage("Ann", 0, 0, **sheet), dummy("Bob", 1, 0)], tick(does("Ann", action)))


def test_spell_slots_may_be_spent_to_the_last():
    roster = [mage("Ann", 0, 0, spell_slots=5, spells=[*SPELLS, {**SPELLS[4], "name": "Spark", "slots": 0}])]
    assert play(roster, tick(does("Ann", quick("Hold"), cast("Spark")))).of("Ann", "spell_slots") == 0


def test_a_target_is_judged_where_they_start_and_the_actor_where_they_will_stand():
    roster = [fighter("Ann", 0, 0), dummy("Bob", 2, 0)]
    assert "10 ft away, beyond 5 ft" in refusal(
        roster, tick(does("Bob", before="1,0"), does("Ann", attack("Bob")))
    )
    step = tick(does("Ann", attack("Bob"), before="1,0"), dice="Ann damage 1 critical 1")
    assert play(roster, step).hits == [("Ann", "Bob", 3)]


def test_an_ally_may_be_attacked():
    step = tick(does("Ann", attack("Amy")), dice="Ann damage 1 critical 1")
    assert play([archer("Ann", 0, 0), dummy("Amy", 3, 0)], step).hits == [("Ann", "Amy", 4)]


def test_the_fallen_may_hold():
    assert (
        play([dummy("Ann", 0, 0, current_hp=0), dummy("Bob", 1, 0)], tick(does("Ann"))).of("Ann", "hp") == 0
    )
