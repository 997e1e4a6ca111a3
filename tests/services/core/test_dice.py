"""Dice notation, and how a sum is written."""

import pytest

from combat.services.core.dice import Dice, parse_dice
from combat.services.core.errors import Malformed
from combat.services.core.rolls import Die, Modifier, add_up
from combat.services.core.wording import write_sum


@pytest.mark.parametrize(
    ("text", "sides", "flat", "written", "highest"),
    [
        ("d20", (20,), 0, "1d20", 20),
        ("1D20", (20,), 0, "1d20", 20),
        ("2d6+1d4", (6, 6, 4), 0, "2d6+1d4", 16),
        ("1d6 + -1", (6,), -1, "1d6−1", 5),
        ("1d8 + 6 − 2", (8,), 4, "1d8+4", 12),
        (" 2 d 6\u00a0– -3 ", (6, 6), 3, "2d6+3", 15),
        ("1d8-1d4", (8, -4), 0, "1d8−1d4", 7),
        ("7", (), 7, "7", 7),
        ("0", (), 0, "0", 0),
    ],
)
def test_notation(text, sides, flat, written, highest):
    dice = parse_dice(text)
    assert (dice, str(dice), dice.highest) == (Dice(sides, flat), written, highest)
    assert parse_dice(written) == dice


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1d6 x", "“x” in “1d6 x” isn't dice"),
        ("1d6 2", "“2” in"),
        ("1d6+", "“+” in"),
        ("1.5d6", "“.5d6” in"),
        (" ", "no dice are given"),
        ("1d0", "1 to 1000 sides, not 0"),
        ("1d1001", "1 to 1000 sides, not 1001"),
        ("100000000d20", "limit of 1000 dice"),
        ("600d6+401d4", "limit of 1000 dice"),
        ("1d6+1000001", "limit of 1,000,000"),
        pytest.param("+".join(["1d6"] * 5000), "at most 200 characters", id="5000 terms"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(Malformed) as refusal:
        parse_dice(text)
    assert cause in str(refusal.value)


def test_scaling_repeats_the_whole_sum_up_to_the_limit():
    assert parse_dice("1d4+1").times(3) == Dice((4, 4, 4), 3)
    with pytest.raises(Malformed, match="1002 dice"):
        parse_dice("2d6").times(501)


def test_a_sum_is_written_with_its_working():
    dice = [Die("a", 6, 4), Die("b", 6, 2), Die("c", 4, 3, subtracted=True)]
    roll = add_up(dice, [Modifier("Strength", -5), Modifier("fighting style", 0)])
    assert write_sum(roll) == "4 + 2 (2d6) − 3 (d4) − 5 (Strength) = −2"
