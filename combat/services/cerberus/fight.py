"""The state of a Cerberus fight."""

from copy import copy

from msgspec import Struct

from combat.services.core.errors import Refused
from combat.services.core.grid.geometry import Square
from combat.services.core.grid.ground import Ground, Wall, get_ground
from combat.services.core.grid.paths import Pathfinder
from combat.services.core.grid.terrain import Terrain
from combat.services.core.resolution import Prompt, Record
from combat.services.core.rolls import Modifier, Modifiers, total
from combat.services.core.secrecy import HealthDisplay
from combat.services.core.storage import Shared

from .commands import CallRoll, Cover, Edit
from .declaration import Declaration
from .effects import Condition, Effect, Trait
from .house_rules import HouseRules
from .sheet import RESERVES, TICKS_A_ROUND, Reserves, Sheet, Weapon
from .standing_orders import StandingOrders


def round_and_tick(tick: int) -> tuple[int, int]:
    return (tick - 1) // TICKS_A_ROUND + 1, (tick - 1) % TICKS_A_ROUND + 1


class Casting(Struct, frozen=True):
    key: str
    spell: str
    due: int
    damage: int = 0


class RaisedWall(Struct, frozen=True):
    key: str
    spell: str
    line: Wall


class Combatant(Struct, omit_defaults=True):
    """Every field holds an immutable value, so that a shallow copy is a whole one."""

    id: str
    side: str
    npc: bool
    shared_sheet: Shared[Sheet]
    at: Square
    hp: int
    left: Reserves
    spell_slots: int
    secret: bool = False
    casting: tuple[Casting, ...] = ()
    cover: Cover | None = None
    conditions: tuple[Condition, ...] = ()
    orders: StandingOrders = StandingOrders()
    real_dice: bool = False
    shows: HealthDisplay = "band"
    mask: str = ""
    earlier_mask: str = ""
    # The hidden are out of the rules' sight too, until they act or are bumped into.
    hidden: bool = False
    # Removed. They stay on the list, because the chronicle speaks of them.
    gone: bool = False
    # These two have a meaning only while a tick resolves.
    free_slots: int = 0
    stopped: bool = False

    @property
    def sheet(self) -> Sheet:
        return self.shared_sheet.value

    @property
    def name(self) -> str:
        """As players know them, so that no message gives a true name away."""
        return self.mask or self.sheet.name

    @property
    def in_play(self) -> bool:
        return not (self.hidden or self.gone)

    @property
    def effects(self) -> tuple[Effect, ...]:
        if not (self.conditions or self.sheet.traits):
            return ()
        permanent = (trait for trait in self.sheet.traits if trait.mode == "permanent")
        return (*permanent, *(each.effect for each in self.conditions))

    def has_on(self, trait: Trait) -> bool:
        return trait.mode == "switchable" and any(each.effect.name == trait.name for each in self.conditions)

    def changes_to(self, number: str) -> Modifiers:
        if not (effects := self.effects):
            return ()
        return tuple(Modifier(each.name, getattr(each, number)) for each in effects if getattr(each, number))

    @property
    def reserves(self) -> Reserves:
        if not self.effects:
            return self.sheet.reserves
        full = (getattr(self.sheet.reserves, name) + total(self.changes_to(name)) for name in RESERVES)
        return Reserves(*(min(99, max(0, count)) for count in full))

    @property
    def board_width(self) -> int:
        return self.sheet.board or self.reserves.board_width

    @property
    def speed(self) -> int:
        return max(0, self.sheet.speed + total(self.changes_to("speed")))

    @property
    def kept_from_acting(self) -> str:
        return next((each.name for each in self.effects if each.forbids_acting), "")

    @property
    def kept_from_moving(self) -> str:
        return next((each.name for each in self.effects if each.forbids_moving), "")

    def damage_bonus(self, weapon: Weapon) -> Modifiers:
        return (*self.sheet.damage_bonus(weapon), *self.changes_to("damage"))

    @property
    def standing(self) -> bool:
        return self.hp > 0 and not self.gone

    @property
    def reflex(self) -> Modifiers:
        sheet = self.sheet
        own = sheet.dexterity + sheet.level if sheet.reflex is None else sheet.reflex
        return (Modifier("Reflex", own), *self.changes_to("reflex"))

    @property
    def dr(self) -> Modifiers:
        return (Modifier("DR", self.sheet.dr), *self.changes_to("dr"))

    def opposes(self, other: "Combatant") -> bool:
        return self.side != other.side


class OpenCall(Struct, frozen=True):
    """A called roll that waits for one combatant's real dice."""

    who: str
    call: CallRoll

    @property
    def key(self) -> str:
        return f"call/{self.call.key}/{self.who}"


class Preferences(Struct, frozen=True, omit_defaults=True):
    orders: StandingOrders = StandingOrders()
    real_dice: bool = False


class OpenTick(Struct, omit_defaults=True):
    """A tick that waits at a question. Each answer runs it again from `start`."""

    start: "Fight"
    record: Record
    # The GM's edits, by the question at which each was made.
    edits: dict[str, tuple[Edit, ...]]
    prompt: Prompt
    # How many events the table has been told of, and their digest.
    told: int
    digest: str
    # Running it again no longer gives what was told, as may happen after an upgrade.
    stuck: bool = False


class Fight(Struct, omit_defaults=True):
    terrain: Shared[Terrain]
    rules: HouseRules
    combatants: dict[str, Combatant]
    # Counted from the start of the fight, from 1.
    tick: int = 1
    walls: tuple[RaisedWall, ...] = ()
    # Doors that are not as the map has them.
    swung: tuple[int, ...] = ()
    mapped: bool = True
    # Attacks of opportunity that the GM has offered, and that are still to be asked: who, and at whom.
    provoked: tuple[tuple[str, str], ...] = ()
    # In the order made.
    declarations: dict[str, Declaration] = {}
    made_by_gm: tuple[str, ...] = ()
    speaker: str = ""
    unconfirmed: tuple[str, ...] = ()
    rollers: dict[str, bool] = {}
    # Before the order is settled, it holds only one that the GM has fixed.
    order: tuple[str, ...] = ()
    settled: bool = False
    totals: dict[str, int] = {}
    previous: dict[str, Declaration] = {}
    waive_pauses: bool = False
    wait_for_gm: bool = False
    open: OpenTick | None = None
    # One side alone, or nobody, is left standing.
    decided: bool = False
    ended: bool = False
    calls: tuple[OpenCall, ...] = ()
    # From earlier fights, by the id of a PC who isn't in this one.
    absent: dict[str, Preferences] = {}

    def copy(self) -> "Fight":
        twin = copy(self)
        twin.combatants = {key: copy(each) for key, each in self.combatants.items()}
        twin.declarations = dict(self.declarations)
        twin.rollers = dict(self.rollers)
        return twin

    @property
    def ground(self) -> Ground:
        return get_ground(self.terrain, tuple(wall.line for wall in self.walls), self.swung)

    def is_open(self, door: int) -> bool:
        return self.terrain.value.doors[door].open != (door in self.swung)

    def swing(self, door: int) -> None:
        self.swung = tuple(sorted({*self.swung} ^ {door}))

    @property
    def standing(self) -> list[Combatant]:
        """Without the hidden."""
        return [each for each in self.combatants.values() if each.hp > 0 and each.in_play]

    @property
    def present(self) -> list[Combatant]:
        """With the hidden and the fallen."""
        return [each for each in self.combatants.values() if not each.gone]

    @property
    def ambushers(self) -> list[Combatant]:
        """Those who stand hidden, on a side that has nobody standing in sight."""
        in_sight = {each.side for each in self.standing}
        return [each for each in self.present if each.hidden and each.standing and each.side not in in_sight]

    @property
    def undeclared(self) -> list[Combatant]:
        return [
            each for each in self.standing if each.id not in self.declarations or each.id in self.unconfirmed
        ]

    def find(self, who: str) -> Combatant:
        if who not in self.combatants or self.combatants[who].gone:
            raise Refused("That combatant isn't in this fight.")
        return self.combatants[who]

    def pathfinder(self, mover: Combatant) -> Pathfinder:
        others = [each for each in self.standing if each.id != mover.id]
        enemies = frozenset(each.at for each in others if each.opposes(mover))
        return Pathfinder(self.ground, mover.at, enemies, frozenset(each.at for each in others))
