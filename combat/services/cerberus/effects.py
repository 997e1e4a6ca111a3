"""The effects, feats and conditions that a GM defines."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from combat.services.core.dice import parse_dice
from combat.services.core.errors import Malformed, in_field
from combat.services.core.scene_file import Name

_Change = Annotated[int, Meta(ge=-1000, le=1000)]
_Cost = Annotated[int, Meta(ge=0, le=99)]

CHANGES = ("reflex", "dr", "damage", "speed", "attacks", "spells", "dodges", "general")
_LABELS = {"reflex": "Reflex", "dr": "DR"}


class Effect(Struct, frozen=True, omit_defaults=True):
    name: Name
    reflex: _Change = 0
    dr: _Change = 0
    damage: _Change = 0
    speed: _Change = 0
    attacks: _Change = 0
    spells: _Change = 0
    dodges: _Change = 0
    general: _Change = 0
    # Dice, at the end of each tick. DR doesn't stop the harm.
    harms: str = ""
    heals: str = ""
    forbids_acting: bool = False
    forbids_moving: bool = False
    # None lasts until it is ended.
    ticks: Annotated[int, Meta(ge=1, le=100_000)] | None = None

    def check(self, path: str) -> None:
        for field in ("harms", "heals"):
            with in_field(f"{path}.{field}".lstrip(".")):
                parse_dice(getattr(self, field) or "0")

    @property
    def summary(self) -> str:
        parts = [f"{_LABELS.get(name, name)} {value:+}" for name in CHANGES if (value := getattr(self, name))]
        parts += [
            f"{verb} {dice} a tick" for verb, dice in (("harms", self.harms), ("heals", self.heals)) if dice
        ]
        if self.forbids_acting:
            parts.append("can't act")
        if self.forbids_moving:
            parts.append("can't move")
        return ", ".join(parts).replace(" -", " −")


class Tokens(Struct, frozen=True, omit_defaults=True):
    attacks: _Cost = 0
    spells: _Cost = 0
    dodges: _Cost = 0
    general: _Cost = 0


class Trait(Effect, frozen=True):
    """A feat that the GM defines. Using one that isn't permanent takes a board slot and its cost."""

    mode: Literal["permanent", "switchable", "timed"] = "permanent"
    cost: Tokens = Tokens()

    @property
    def effect(self) -> Effect:
        fields = {name: getattr(self, name) for name in Effect.__struct_fields__}
        return Effect(**{**fields, "ticks": self.ticks if self.mode == "timed" else None})

    def check(self, path: str) -> None:
        self.effect.check(path)
        if self.mode == "timed" and self.ticks is None:
            raise Malformed("a timed feat needs this field", f"{path}.ticks")


class Condition(Struct, frozen=True, omit_defaults=True):
    effect: Effect
    # The last tick that it lasts through.
    until: int | None = None
