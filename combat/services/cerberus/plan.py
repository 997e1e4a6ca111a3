"""A declaration matched to its maker's sheet, with its cost and the speed that it allows (C6, C8)."""

from msgspec import Struct
from msgspec.structs import astuple

from combat.services.core.grid.geometry import FEET, Path, Square

from .declaration import Action, Declaration, Do
from .effects import Trait
from .fight import Casting, Combatant, Fight
from .sheet import Reserves, Spell, Weapon

QUICKEN_SLOTS = 4


def half_speed(speed: int) -> int:
    return speed // (2 * FEET) * FEET


class PlannedAction(Struct):
    """One declared action, with the weapon, spell or feat that it uses."""

    index: int
    action: Action
    weapon: Weapon | None
    spell: Spell | None
    # The spell under way that a release ends.
    casting: Casting | None
    # These change as the tick is played (C14).
    target: str
    let_go: bool = False
    trait: Trait | None = None
    # With no map, a wall is narrated.
    mapped: bool = True
    at_enemy: bool = False

    @property
    def effect(self) -> str:
        """`attack`, `general`, `door`, `use`, `begin`, or the effect of the spell that is released."""
        if self.action.do in ("attack", "general", "use"):
            return "door" if self.action.do == "general" and self.action.door is not None else self.action.do
        if not (self.spell and self.action.releases):
            return "begin"
        return "narrated" if self.spell.effect == "wall" and not self.mapped else self.spell.effect

    @property
    def means(self) -> str:
        return self.weapon.name if self.weapon else self.action.spell

    @property
    def reach(self) -> int:
        return self.weapon.reach if self.weapon else self.spell.reach if self.spell else FEET

    @property
    def hinders(self) -> str:
        if self.effect == "condition":
            return self.target if self.at_enemy else ""
        return self.action.hinders if self.effect in ("general", "narrated") else ""

    @property
    def aimed_at(self) -> list[str]:
        """The ids of those who must be within its reach."""
        has_range = self.effect == "narrated" and self.spell is not None and self.spell.range is not None
        target = self.target if self.effect in ("attack", "target", "heal", "condition") or has_range else ""
        return [who for who in dict.fromkeys((target, self.hinders)) if who]


class Plan:
    def __init__(self, fight: Fight, who: Combatant, declaration: Declaration) -> None:
        self.who = who
        self.declaration = declaration

        self.continuing = [casting for casting in who.casting if casting.due > fight.tick]
        # Due, and not released.
        self.lapsing = [casting for casting in who.casting if casting.due <= fight.tick]
        self.actions = [self._read(fight, index, action) for index, action in enumerate(declaration.actions)]
        self.steps = sorted(
            (planned for planned in self.actions if planned.action.is_step),
            key=lambda planned: not planned.action.quickened,
        )
        self.path: Path = declaration.path
        self.start: Square = who.at
        self.end = self.path[-1] if self.path else who.at
        self.moves_first = declaration.move is not None and declaration.move.when == "before"
        self.stand = self.end if self.moves_first else who.at

    def _read(self, fight: Fight, index: int, action: Action) -> PlannedAction:
        weapon = self.who.sheet.weapon(action.weapon) if action.do == "attack" else None
        spell = self.who.sheet.spell(action.spell) if action.do in ("cast", "release") else None
        casting = None
        if action.do == "release":
            casting = next((due for due in self.lapsing if due.spell == action.spell), None)
            if casting:
                self.lapsing.remove(casting)
        trait = self.who.sheet.trait(action.trait) if action.do == "use" else None
        at_enemy = action.target in fight.combatants and fight.combatants[action.target].opposes(self.who)
        return PlannedAction(
            index, action, weapon, spell, casting, action.target, False, trait, fight.mapped, at_enemy
        )

    def _count(self, do: Do) -> int:
        return sum(action.do == do for action in self.declaration.actions)

    @property
    def tokens(self) -> Reserves:
        """The cost in each reserve. Switching a feat off costs only its board slot."""
        counts = [self._count("attack"), self._count("cast"), 0, self._count("general")]
        for trait in (planned.trait for planned in self.actions):
            if trait and not self.who.has_on(trait):
                counts = [count + cost for count, cost in zip(counts, astuple(trait.cost), strict=True)]
        return Reserves(*counts)

    @property
    def spell_slots(self) -> int:
        return sum(
            planned.spell.slots + (QUICKEN_SLOTS if planned.action.quickened else 0)
            for planned in self.actions
            if planned.spell and planned.action.do == "cast"
        )

    @property
    def board_slots(self) -> int:
        return len(self.actions) + len(self.continuing)

    @property
    def slowed_by(self) -> str:
        if self.continuing or self._count("cast") or self._count("release"):
            return "casting"
        return "two or more actions" if len(self.actions) > 1 else ""

    @property
    def speed(self) -> int:
        return half_speed(self.who.speed) if self.slowed_by else self.who.speed
