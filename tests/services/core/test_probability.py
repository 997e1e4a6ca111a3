"""Exact distributions, against icepool."""

from fractions import Fraction

import pytest
from icepool import d

from combat.services.core.dice import parse_dice
from combat.services.core.probability import TooMuchWork, dice_distribution, format_percent


@pytest.mark.parametrize(
    ("text", "die"),
    [("8d12", 8 @ d(12)), ("2d6 - 1d4 + 3", 2 @ d(6) - d(4) + 3), ("3d1 - 7", d(1) - 5), ("40d6", 40 @ d(6))],
)
def test_a_distribution_has_icepools_counts(text, die):
    assert dice_distribution(parse_dice(text)).ways == tuple(die.items())
    assert parse_dice(text).lowest == die.min_outcome()


def test_the_largest_dice_are_refused_and_not_counted():
    assert dice_distribution(parse_dice("100d10")).at_least(1000) == Fraction(1, 10**100)
    with pytest.raises(TooMuchWork):
        dice_distribution(parse_dice("1000d1000"))


@pytest.mark.parametrize(
    ("ways", "words"),
    [(0, "0%"), (1, "<1%"), (2, "1%"), (309, "77%"), (397, "99%"), (398, ">99%"), (400, "100%")],
)
def test_only_the_certain_is_all_or_nothing(ways, words):
    assert format_percent(Fraction(ways, 400)) == words
