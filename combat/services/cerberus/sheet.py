"""A Cerberus character sheet, and the numbers that follow from it (C1 to C4)."""

from math import ceil
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from combat.services.core.dice import Dice, parse_dice
from combat.services.core.errors import Malformed, in_field
from combat.services.core.grid.geometry import FEET
from combat.services.core.rolls import Modifier, Modifiers
from combat.services.core.scene_file import Name, Notes, check_unique

from .effects import Effect, Trait

TICKS_A_ROUND = 3
MOST_HP = 1_000_000
RESERVES = ("attacks", "spells", "dodges", "general")

OPPORTUNITY = "Attack of Opportunity"
DEFLECT = "Deflect Projectiles"
QUICKEN = "Quicken Spell"
FEATS = (OPPORTUNITY, DEFLECT, QUICKEN)

Count = Annotated[int, Meta(ge=0, le=1000)]
Bonus = Annotated[int, Meta(ge=-10_000, le=10_000)]
Feet = Annotated[int, Meta(ge=0, le=100_000)]
_Reserve = Annotated[int, Meta(ge=0, le=99)]


class Reserves(Struct, frozen=True):
    attacks: _Reserve = 0
    spells: _Reserve = 0
    dodges: _Reserve = 0
    general: _Reserve = 0

    @property
    def board_width(self) -> int:
        return max(1, ceil(max(self.attacks, self.spells, self.dodges, self.general) / TICKS_A_ROUND))

    def less(self, attacks: int = 0, spells: int = 0, dodges: int = 0, general: int = 0) -> "Reserves":
        """Return the reserves after spending. Each stops at 0, which only a forced declaration would pass."""
        return Reserves(
            max(0, self.attacks - attacks),
            max(0, self.spells - spells),
            max(0, self.dodges - dodges),
            max(0, self.general - general),
        )


class Weapon(Struct, frozen=True, omit_defaults=True):
    name: Name
    kind: Literal["ranged", "one-handed", "two-handed"]
    dice: str
    style_bonus: Bonus = 0
    damage_bonus: Bonus | None = None
    critical: Annotated[int, Meta(ge=1, le=100)] = 2
    range: Feet | None = None
    level: Count = 0
    # Put on whoever it damages.
    inflicts: Effect | None = None

    @property
    def melee(self) -> bool:
        return self.kind != "ranged"

    @property
    def reach(self) -> int:
        return FEET if self.range is None else self.range


class Spell(Struct, frozen=True, omit_defaults=True):
    name: Name
    effect: Literal["area", "target", "wall", "heal", "condition", "narrated"]
    dice: str | None = None
    per_caster_level: bool = False
    radius: Feet | None = None
    length: Feet | None = None
    range: Feet | None = None
    ticks: Annotated[int, Meta(ge=2, le=1000)] = 2
    slots: Count = 1
    level: Count = 1
    # Put on whoever it hits, heals or is aimed at.
    grants: Effect | None = None
    melee: ClassVar[bool] = False

    @property
    def reach(self) -> int:
        return FEET if self.range is None else self.range


_SPELL_NEEDS = {
    "area": ("dice", "radius", "range"),
    "target": ("dice", "range"),
    "wall": ("length", "range"),
    "heal": ("dice",),
    "condition": ("grants",),
    "narrated": (),
}


class Sheet(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: Name
    level: Count
    strength: Bonus
    dexterity: Bonus
    hp: Annotated[int, Meta(ge=1, le=MOST_HP)]
    dr: Annotated[int, Meta(ge=0, le=MOST_HP)] = 0
    reflex: Bonus | None = None
    speed: Annotated[int, Meta(ge=0, le=1000)] = 30
    reserves: Reserves
    weapons: Annotated[tuple[Weapon, ...], Meta(max_length=50)] = ()
    shield_level: Count | None = None
    feats: Annotated[tuple[Name, ...], Meta(max_length=100)] = ()
    caster_level: Count = 0
    spell_slots: Count = 0
    spells: Annotated[tuple[Spell, ...], Meta(max_length=100)] = ()
    traits: Annotated[tuple[Trait, ...], Meta(max_length=50)] = ()
    notes: Notes = ""
    # Overrides of the board's width (C4) and of the damage that breaks a spell (C24).
    board: Annotated[int, Meta(ge=1, le=33)] | None = None
    breaks_over: Annotated[int, Meta(ge=0, le=MOST_HP)] | None = None

    def trait(self, name: str) -> Trait | None:
        return next((trait for trait in self.traits if trait.name == name), None)

    @property
    def board_width(self) -> int:
        return self.board or self.reserves.board_width

    @property
    def spell_limit(self) -> int:
        """The most damage that a spell under way survives (C24)."""
        return self.hp // 4 if self.breaks_over is None else self.breaks_over

    @property
    def melee_weapon(self) -> Weapon | None:
        return next((weapon for weapon in self.weapons if weapon.melee), None)

    def has(self, feat: str) -> bool:
        return any(own.casefold() == feat.casefold() for own in self.feats)

    def weapon(self, name: str) -> Weapon | None:
        """Return the weapon of this name or, for "", the first on the sheet."""
        return next((weapon for weapon in self.weapons if name in ("", weapon.name)), None)

    def spell(self, name: str) -> Spell | None:
        return next((spell for spell in self.spells if spell.name == name), None)

    def damage_bonus(self, weapon: Weapon) -> Modifiers:
        if weapon.damage_bonus is not None:
            return (Modifier("damage bonus", weapon.damage_bonus),)
        if weapon.kind == "ranged":
            ability = Modifier("Dexterity", self.dexterity)
        elif weapon.kind == "one-handed":
            ability = Modifier("Strength", self.strength)
        else:
            ability = Modifier("1.5 × Strength", self.strength * 3 // 2)
        return ability, Modifier("fighting style", weapon.style_bonus)

    def spell_dice(self, spell: Spell) -> Dice:
        dice = parse_dice(spell.dice or "0")
        return dice.times(self.caster_level) if spell.per_caster_level else dice

    def check(self, path: str) -> None:
        check_unique((weapon.name for weapon in self.weapons), f"{path}.weapons")
        check_unique((spell.name for spell in self.spells), f"{path}.spells")
        check_unique((trait.name for trait in self.traits), f"{path}.traits")
        for index, trait in enumerate(self.traits):
            trait.check(f"{path}.traits[{index}]")
        for index, weapon in enumerate(self.weapons):
            where = f"{path}.weapons[{index}]"
            if weapon.inflicts:
                weapon.inflicts.check(f"{where}.inflicts")
            if not weapon.melee and weapon.range is None:
                raise Malformed("a ranged weapon needs this field", f"{where}.range")
            with in_field(f"{where}.dice"):
                parse_dice(weapon.dice)
        for index, spell in enumerate(self.spells):
            where = f"{path}.spells[{index}]"
            if spell.grants:
                spell.grants.check(f"{where}.grants")
            for field in _SPELL_NEEDS[spell.effect]:
                if getattr(spell, field) is None:
                    raise Malformed(f"the effect “{spell.effect}” needs this field", f"{where}.{field}")
            with in_field(f"{where}.dice"):
                self.spell_dice(spell)
