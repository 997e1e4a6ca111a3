"""Natural 17 to 20, and the effects that they give (Y11 to Y15)."""

import pytest

from tests.support.cypher.scenes import DEBILITATED, IMPAIRED, attack, blast, defend, left, play, refusal

EITHER, BOOK = {"special_rolls": "either"}, {"by_the_book": True}
PRICED, NO_TRADE = {"damage_for_effect": "priced"}, {"damage_for_effect": "none"}
MINOR = ["distract", "knock back", "move past", "body part", "held object"]
MAJOR = ["disarm", "impair", "knock down", "stun"]


@pytest.mark.parametrize("rules", [{}, EITHER, BOOK])
@pytest.mark.parametrize(("face", "damage"), [(16, 4), (17, 5), (18, 6), (19, 7), (20, 8)])
def test_y11_bonus_damage_goes_by_the_natural_face(rules, face, damage):
    assert play(attack(face, bonus=2), rules=rules).damage == [damage]


@pytest.mark.parametrize(
    ("rules", "step", "damage"),
    [
        *(({}, attack(19, effect=effect), 7) for effect in (*MINOR, "sand in its eyes")),
        *(({}, attack(20, effect=effect), 8) for effect in MINOR + MAJOR),
        (EITHER, attack(19, effect="distract"), 4),
        (EITHER, attack(20, effect="stun"), 4),
        (BOOK, attack(20, effect="stun"), 4),
        ({}, attack(17, convert="distract"), 4),
        ({}, attack(18, convert="sand in its eyes"), 4),
        ({}, attack(20, effect="stun", convert="knock back"), 4),
        (EITHER, attack(19, convert="distract"), 4),
        (NO_TRADE, attack(19, effect="distract"), 7),
        (PRICED, attack(17, convert="body part"), 0),
        (PRICED, attack(20, effect="stun", convert="distract"), 4),
        (BOOK, attack(18, convert="distract"), 2),
        (BOOK, attack(20, effect="stun", convert="distract"), 0),
    ],
)
def test_y11_y12_what_an_effect_leaves_of_the_damage(rules, step, damage):
    assert play(step, rules=rules).damage == [damage]


@pytest.mark.parametrize(
    ("effect", "price"), list(zip(MINOR + MAJOR, [1, 3, 3, 2, 3, 7, 7, 4, 8], strict=True))
)
def test_y12_a_price_is_over_the_foes_level_and_comes_before_armor(effect, price):
    step = attack(17, mode="Maul", damage_effort=3, convert=effect)
    assert play(step, rules=PRICED, orc={"armor": 2, "defends_as": 5}).damage == [16 - (3 + price) - 2]


def test_y12_armor_has_no_say_in_what_an_attack_can_afford():
    steps = attack(17, convert="distract"), defend(6)
    assert play(*steps, rules=PRICED, orc={"armor": 9}).checks == [(2, True)]


@pytest.mark.parametrize(
    ("rules", "step"),
    [
        ({}, attack(17, bonus=2, effect="distract")),
        ({}, attack(18, effect="distract")),
        *(({}, attack(19, effect=effect)) for effect in (*MAJOR, "Knock-Down", "stunned", "prone")),
        ({}, attack(19, difficulty=7, bonus=1, effect="distract")),
        ({}, attack(assets=3, effect="distract")),
        ({}, attack(16, convert="distract")),
        ({}, attack(17, difficulty=6, convert="distract")),
        ({}, attack(20, convert="stun")),
        ({}, attack(17, convert="stunned")),
        (EITHER, attack(19, effect="distract", convert="knock back")),
        (NO_TRADE, attack(20, convert="distract")),
        (PRICED, attack(16, mode="Maul", convert="distract")),
        (PRICED, attack(17, convert="knock back")),
        (PRICED, attack(20, convert="sand in its eyes")),
        (BOOK, attack(20, effect="stun", convert="body part")),
        ({}, defend(18, effect="distract")),
        ({}, defend(19, effect="stun")),
        ({}, defend(19, difficulty=7, bonus=1, effect="distract")),
        ({}, defend(20, convert="distract")),
    ],
)
def test_an_unearned_result_is_refused(rules, step):
    assert refusal(step, rules=rules).startswith(("This roll", "There is no d20", "The bonus damage"))


@pytest.mark.parametrize(
    ("sheet", "step", "cost", "after"),
    [
        ({"edge": {"might": 1}}, attack(20, effort=1), 2, (20, 20, 20, "hale")),
        ({}, attack(20, mode="Bolt", effort=1), 6, (20, 20, 20, "hale")),
        ({}, attack(19, effort=1), 3, (17, 20, 20, "hale")),
        ({}, attack(3, 20, effort=1, rerolls=["Bo"]), 3, (20, 20, 20, "hale")),
        ({"armor_cost": 1}, defend(20, effort=1), 4, (20, 20, 20, "hale")),
        (left(3, 20, 20), attack(20, effort=1), 3, (3, 20, 20, "hale")),
        (IMPAIRED, attack(20, effort=1), 4, (16, 20, 0, "impaired")),
        (IMPAIRED, defend(20, effort=1), 4, (20, 16, 0, "impaired")),
    ],
)
def test_y13_a_natural_20_gives_the_points_back(sheet, step, cost, after):
    result = play(step, ann=sheet)
    assert (result.cost, result.ann) == (cost, after)


@pytest.mark.parametrize(("face", "damage"), [(16, 4), (17, 5), (18, 5), (19, 5), (20, 5)])
def test_y14_an_impaired_pc_gets_1(face, damage):
    assert play(attack(face), ann=IMPAIRED).damage == [damage]


@pytest.mark.parametrize(
    ("sheet", "rules", "step"),
    [
        (IMPAIRED, {}, attack(20, effect="distract")),
        (IMPAIRED, {}, attack(17, convert="distract")),
        (IMPAIRED, PRICED, attack(20, convert="distract")),
        (IMPAIRED, {}, defend(20, effect="distract")),
        (DEBILITATED, {}, defend(19, effect="distract")),
    ],
)
def test_y14_an_impaired_pc_gets_no_effect(sheet, rules, step):
    assert "distract" in refusal(step, ann=sheet, rules=rules)


def test_y14_a_checks_own_cost_doesnt_impair_it():
    result = play(attack(19, effort=1, effect="distract"), ann=left(3, 20, 20))
    assert (result.cost, result.damage, result.ann) == (3, [7], (0, 20, 20, "impaired"))


def effect(name):
    return attack(20, effect=name)


@pytest.mark.parametrize(
    ("earlier", "step", "difficulty"),
    [
        ([effect("distract")], defend(16), 2),
        ([effect("distract")], defend(16, who="Bo", difficulty=5), 4),
        ([effect("distract")], defend(16, by="Imp"), 3),
        ([effect("distract")], attack(16), 2),
        ([effect("distract"), defend(16)], attack(16), 3),
        ([effect("distract"), effect("impair")], attack(16), 1),
        ([effect("impair"), effect("knock down")], attack(16, mode="Bow"), 3),
        ([effect("distract"), defend(16)], defend(16), 3),
        ([effect("distract"), attack(2), attack(2)], defend(16), 2),
        ([effect("distract"), effect("distract")], defend(16), 2),
        ([attack(17, convert="distract")], defend(16), 2),
        ([defend(19, effect="distract")], defend(16), 2),
        ([effect("distract"), defend(19, effect="distract")], defend(16), 2),
        ([effect("impair"), defend(16), attack(2)], defend(16), 2),
        ([effect("impair"), effect("impair")], defend(16), 2),
        ([effect("impair"), effect("impaired")], defend(16), 2),
        ([effect("impair"), effect("distract")], defend(16), 1),
        ([attack(20, effect="impair", convert="distract")], defend(16), 1),
        ([effect("impair")], attack(16), 2),
        ([effect("knock down")], attack(16), 2),
        ([effect("knock down")], attack(16, mode="Bow"), 4),
        ([effect("knock down"), effect("knock down")], attack(16), 2),
        ([effect("knock down")], defend(16), 3),
        ([effect("knock down"), defend(16)], attack(16), 3),
        ([defend(20, effect="knock down")], attack(16), 2),
        ([effect("stun")], attack(16), 3),
        ([effect("stun"), defend()], defend(16), 3),
        ([effect("stun"), effect("stun"), defend()], defend(16), 3),
        ([effect("stun"), effect("distract"), defend()], defend(16), 3),
        ([effect("stun"), effect("knock down"), defend()], attack(16), 3),
        ([effect("disarm"), effect("knock back"), effect("sand in its eyes")], defend(16), 3),
    ],
)
def test_y15_conditions_enter_later_checks(earlier, step, difficulty):
    assert play(*earlier, step).checks == [(difficulty, True)]


def test_y15_a_stun_cancels_the_next_attack():
    result = play(effect("stun"), defend(effort=1))
    assert (result.cost, result.checks, result.damage, result.ann) == (0, [], [], (20, 20, 20, "hale"))


@pytest.mark.parametrize(
    ("orc_level", "rules", "result", "damage", "distracted"),
    [
        (4, {}, {"effect": "distract"}, [7, 7], "Orc"),
        (4, EITHER, {"effect": "distract"}, [4, 4], "Orc"),
        (4, {}, {"convert": "distract"}, [4, 4], "Orc"),
        (4, PRICED, {"convert": "distract"}, [2, 7], "Orc"),
        (8, PRICED, {"convert": "distract"}, [3], "Imp"),
        (1, PRICED, {"convert": "distract"}, [4, 3], "Imp"),
    ],
)
def test_y15_an_effect_falls_on_the_first_that_the_roll_hit(orc_level, rules, result, damage, distracted):
    step, options = blast(19, assets=1, **result), {"rules": rules, "orc": {"level": orc_level}}
    assert play(step, **options).damage == damage
    for foe in ("Orc", "Imp"):
        defence = play(step, defend(16, by=foe, difficulty=3), **options)
        assert defence.checks == [(2 if foe == distracted else 3, True)]
