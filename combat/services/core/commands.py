"""The commands that rulesets share. A class's name is its stored tag.

A ruleset may list a subclass of the same name, whose fields have narrower types.
"""

from typing import Any

from msgspec import Struct

from .grid.geometry import Square
from .secrecy import HealthDisplay, MaskName


class BaseCommand(Struct, frozen=True, tag=True, omit_defaults=True, kw_only=True):
    # The edition of the rules under which it was given, so that a stored fight keeps its results.
    edition: int = 1


class Pass(BaseCommand, frozen=True):
    who: str
    round: int


class Hide(BaseCommand, frozen=True):
    who: str
    hidden: bool


class Mask(BaseCommand, frozen=True):
    who: str
    name: MaskName


class SetSecret(BaseCommand, frozen=True):
    who: str
    secret: bool
    # What players see of a secret NPC's health. None is the ruleset's usual.
    shows: HealthDisplay | None = None


class SetNumber(BaseCommand, frozen=True):
    who: str
    number: str
    value: int


class SetSheet(BaseCommand, frozen=True):
    """A player may give this for their own character."""

    who: str
    sheet: Any


class Rest(BaseCommand, frozen=True):
    who: str


class RemoveCondition(BaseCommand, frozen=True):
    who: str
    name: str


class AllowRealDice(BaseCommand, frozen=True):
    who: str
    allowed: bool


class Remove(BaseCommand, frozen=True):
    who: str


class Place(BaseCommand, frozen=True):
    who: str
    at: Square


class SetDoor(BaseCommand, frozen=True):
    door: int
    open: bool


class Deal(BaseCommand, frozen=True):
    """Damage or healing from the GM. `key` tells its dice from any others."""

    key: str
    who: tuple[str, ...]
    dice: str
    heals: bool = False
    soaked: bool = True


class Reinforce(BaseCommand, frozen=True):
    sheets: dict[str, Any]
    npc: bool
    hidden: bool
    secret: bool


class SetHouseRules(BaseCommand, frozen=True):
    rules: Any


class End(BaseCommand, frozen=True):
    pass


SecrecyCommand = Hide | Mask | SetSecret
# Those that `Ruleset` carries out and narrates by itself.
Adjustment = SecrecyCommand | SetNumber | SetSheet | Remove | Reinforce | SetHouseRules | End
