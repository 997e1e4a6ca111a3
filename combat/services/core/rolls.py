"""The working behind a number: its dice and its named modifiers, and how a sum is written."""

from collections.abc import Callable, Iterable
from operator import attrgetter

from msgspec import Struct


class Modifier(Struct, frozen=True, array_like=True):
    name: str
    value: int


class Die(Struct, frozen=True, omit_defaults=True):
    key: str
    sides: int
    face: int
    subtracted: bool = False
    # The face of a real die, as its player gave it.
    typed: bool = False


class Roll(Struct, frozen=True):
    dice: tuple[Die, ...]
    modifiers: tuple[Modifier, ...]
    total: int


Modifiers = tuple[Modifier, ...]
_VALUE: Callable[[Modifier], int] = attrgetter("value")


def total(modifiers: Iterable[Modifier]) -> int:
    return sum(map(_VALUE, modifiers))


def add_up(dice: Iterable[Die], modifiers: Iterable[Modifier]) -> Roll:
    dice, modifiers = tuple(dice), tuple(filter(_VALUE, modifiers))
    faces = sum(-die.face if die.subtracted else die.face for die in dice)
    return Roll(dice, modifiers, faces + total(modifiers))
