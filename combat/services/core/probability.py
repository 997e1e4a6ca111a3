"""Exact distributions, as whole numbers of equally likely ways."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from msgspec import Struct

from .dice import Dice
from .interfaces import HouseRule

# How many additions or multiplications one answer may take. It lets 100d10 through.
MOST_WORK = 100_000
_MOST_TOTALS = 5000

ODDS_RULE = HouseRule(
    "odds",
    "Odds",
    "Whether those who are deciding see their exact chances. None ever gives a secret number away.",
    (("on", "Shown"), ("off", "Not shown")),
)


class TooMuchWork(Exception):
    """The odds would take too long to count. They are exact or absent, never sampled."""


class Distribution(Struct, frozen=True):
    # Each value that can come up, from the lowest, with its number of ways.
    ways: tuple[tuple[int, int], ...]

    @classmethod
    def of(cls, ways: Iterable[tuple[int, int]]) -> "Distribution":
        merged: defaultdict[int, int] = defaultdict(int)
        for value, count in ways:
            merged[value] += count
        return cls(tuple(sorted(each for each in merged.items() if each[1])))

    @property
    def total_ways(self) -> int:
        return sum(count for _, count in self.ways)

    def at_least(self, least: int) -> Fraction:
        return Fraction(sum(count for value, count in self.ways if value >= least), self.total_ways)


@lru_cache(maxsize=32)
def dice_distribution(dice: Dice) -> Distribution:
    span = dice.highest - dice.lowest
    if span >= _MOST_TOTALS or len(dice.sides) * span > MOST_WORK:
        raise TooMuchWork
    counts = [1]
    for sides in map(abs, dice.sides):
        # Adding a die sums a window of its width, whether the die is added or subtracted.
        sums = [0] * sides + list(accumulate(counts + [0] * (sides - 1)))
        counts = [upper - lower for lower, upper in zip(sums, sums[sides:], strict=False)]
    return Distribution(tuple(enumerate(counts, dice.lowest)))


def format_percent(chance: Fraction) -> str:
    """Return a whole percentage. Only what is certain is 0% or 100%."""
    rounded = int(chance * 100 + Fraction(1, 2))
    if 0 < chance < 1 and rounded in (0, 100):
        return ">99%" if rounded else "<1%"
    return f"{rounded}%"
