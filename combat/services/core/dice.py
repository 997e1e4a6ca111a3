"""Dice notation: sums such as `2d6 + 1d4 − 1`."""

import re
from functools import lru_cache

from msgspec import Struct

from .errors import Malformed, Refused

MOST_CHARACTERS = 200
MOST_DICE = 1000
MOST_SIDES = 1000
LARGEST_NUMBER = 1_000_000

_TERM = re.compile(r"\s*((?:[+-]\s*)*)(?:([0-9]*)\s*d\s*([0-9]+)|([0-9]+))\s*", re.IGNORECASE)
MINUS_SIGNS = str.maketrans("−–—", "---")


class Dice(Struct, frozen=True):
    # The sides of each die in the order written; negative for a die that is subtracted.
    sides: tuple[int, ...]
    flat: int = 0

    @property
    def lowest(self) -> int:
        return self.flat + sum(min(1, sides) for sides in self.sides)

    @property
    def highest(self) -> int:
        return self.flat + sum(sides if sides > 0 else -1 for sides in self.sides)

    def times(self, count: int) -> "Dice":
        if len(self.sides) * count > MOST_DICE:
            raise Malformed(f"that makes {len(self.sides) * count} dice, and the limit is {MOST_DICE}")
        return Dice(self.sides * count, self.flat * count)

    def __str__(self) -> str:
        terms = [
            f"{'−' if sides < 0 else '+'}{self.sides.count(sides)}d{abs(sides)}"
            for sides in dict.fromkeys(self.sides)
        ]
        if self.flat or not terms:
            terms.append(f"{self.flat:+}".replace("-", "−"))
        return "".join(terms).removeprefix("+")


@lru_cache(maxsize=1024)
def parse_dice(text: str) -> Dice:
    if len(text) > MOST_CHARACTERS:
        raise Malformed(f"dice take at most {MOST_CHARACTERS} characters, and these have {len(text)}")
    text = text.translate(MINUS_SIGNS).strip()
    if not text:
        raise Malformed("no dice are given; write something like 2d6+3")
    dice: list[int] = []
    flat = position = 0
    while position < len(text):
        term = _TERM.match(text, position)
        if not term or (position and not term[1]):
            raise Malformed(f"“{text[position:]}” in “{text}” isn't dice; write something like 2d6+3")
        sign = -1 if term[1].count("-") % 2 else 1
        if term[4]:
            flat += sign * int(term[4])
        else:
            count, sides = int(term[2] or 1), int(term[3])
            if not 1 <= sides <= MOST_SIDES:
                raise Malformed(f"a die has 1 to {MOST_SIDES} sides, not {sides}")
            if len(dice) + count > MOST_DICE:
                raise Malformed(f"“{text}” has more than the limit of {MOST_DICE} dice")
            dice += [sign * sides] * count
        position = term.end()
    if abs(flat) > LARGEST_NUMBER:
        raise Malformed(f"“{text}” adds more than the limit of {LARGEST_NUMBER:,}")
    return Dice(tuple(dice), flat)


def parse_typed_dice(text: str) -> Dice:
    """Return the dice that a user typed into a command. Raises `Refused`, not `Malformed`."""
    try:
        return parse_dice(text)
    except Malformed as error:
        raise Refused(f"{error.problem[0].upper()}{error.problem[1:]}.") from None
