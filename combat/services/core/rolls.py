"""A roll with its dice and its named modifiers."""

from collections.abc import Iterable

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


def total(modifiers: Iterable[Modifier]) -> int:
    return sum(each.value for each in modifiers)


def add_up(dice: Iterable[Die], modifiers: Iterable[Modifier]) -> Roll:
    dice, modifiers = tuple(dice), tuple(each for each in modifiers if each.value)
    faces = sum(-die.face if die.subtracted else die.face for die in dice)
    return Roll(dice, modifiers, faces + total(modifiers))
