"""The state of a Cerberus fight."""

from copy import copy

from msgspec import Struct

from ..errors import Refused
from ..ground.geometry import Square
from ..ground.grid import Ground, Wall, ground_of
from ..ground.paths import Walker
from ..ground.terrain import Terrain
from ..resolution import Prompt, Record
from ..stored import Shared
from ..working import Modifier, Modifiers
from .commands import Cover, Edit
from .declaration import Declaration
from .house_rules import HouseRules
from .sheet import TICKS_A_ROUND, Reserves, Sheet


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
    # These two have a meaning only while a tick resolves.
    free_slots: int = 0
    stopped: bool = False

    @property
    def sheet(self) -> Sheet:
        return self.shared_sheet.value

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def standing(self) -> bool:
        return self.hp > 0

    @property
    def reflex(self) -> Modifiers:
        sheet = self.sheet
        return (Modifier("Reflex", sheet.dexterity + sheet.level if sheet.reflex is None else sheet.reflex),)

    @property
    def dr(self) -> Modifiers:
        return (Modifier("DR", self.sheet.dr),)

    def opposes(self, other: "Combatant") -> bool:
        return self.side != other.side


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
    # In the order made.
    declarations: dict[str, Declaration] = {}
    made_by_gm: tuple[str, ...] = ()
    speaker: str = ""
    unconfirmed: tuple[str, ...] = ()
    rollers: dict[str, bool] = {}
    order: tuple[str, ...] = ()
    previous: dict[str, Declaration] = {}
    waive_pauses: bool = False
    wait_for_gm: bool = False
    open: OpenTick | None = None
    # One side alone, or nobody, is left standing.
    decided: bool = False
    ended: bool = False

    def copy(self) -> "Fight":
        twin = copy(self)
        twin.combatants = {key: copy(each) for key, each in self.combatants.items()}
        twin.declarations = dict(self.declarations)
        twin.rollers = dict(self.rollers)
        return twin

    @property
    def ground(self) -> Ground:
        return ground_of(self.terrain, tuple(wall.line for wall in self.walls))

    @property
    def standing(self) -> list[Combatant]:
        return [each for each in self.combatants.values() if each.hp > 0]

    @property
    def undeclared(self) -> list[Combatant]:
        return [
            each for each in self.standing if each.id not in self.declarations or each.id in self.unconfirmed
        ]

    def find(self, who: str) -> Combatant:
        if who not in self.combatants:
            raise Refused("That combatant isn't in this fight.")
        return self.combatants[who]

    def walker(self, mover: Combatant) -> Walker:
        others = [each for each in self.standing if each.id != mover.id]
        enemies = frozenset(each.at for each in others if each.opposes(mover))
        return Walker(self.ground, mover.at, enemies, frozenset(each.at for each in others))
