"""The state of a Cypher fight."""

from copy import copy
from typing import Literal

from msgspec import Struct

from ..errors import Refused
from ..ground.geometry import Square
from ..ground.terrain import Terrain
from ..secrecy import Shown
from ..stored import Shared
from .card import Card, Check
from .effects import Condition
from .house_rules import HouseRules
from .sheet import NpcSheet, PcSheet, Pools

TRACK = ("hale", "impaired", "debilitated", "dead")
HALE, IMPAIRED, DEBILITATED, DEAD = range(4)
RECOVERIES = ("an action", "ten minutes", "an hour", "ten hours")

Fate = Literal["standing", "dead", "incapacitated"]


class _Combatant(Struct, kw_only=True, omit_defaults=True):
    """Every field holds an immutable value, so that a shallow copy is a whole one."""

    id: str
    at: Square | None = None
    conditions: tuple[Condition, ...] = ()
    acted: bool = False
    # Removed. They stay on the list, because the chronicle speaks of them.
    gone: bool = False

    def has(self, condition: str) -> bool:
        return any(each.name == condition for each in self.conditions)

    def take_on(self, condition: Condition) -> None:
        """Only different conditions stack (Y15)."""
        self.conditions = (*(each for each in self.conditions if each.name != condition.name), condition)


class Pc(_Combatant, kw_only=True):
    shared_sheet: Shared[PcSheet]
    pools: Pools
    xp: int = 0
    track: int = HALE
    recoveries: int = 0
    # Acts before the NPCs.
    first: bool = True
    real_dice: bool = False
    usual_defence: Check = Check()
    # Defends with it unasked.
    defends_alone: bool = False
    # Checks begun this round, which tells one's dice from another's.
    checks: int = 0

    @property
    def sheet(self) -> PcSheet:
        return self.shared_sheet.value

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def standing(self) -> bool:
        return self.track < DEAD and not self.gone


class Standing(Struct, frozen=True, omit_defaults=True):
    """The ruling for any attack on an NPC that claims nothing."""

    difficulty: int | None = None
    hindrances: int = 0
    tells_health: bool = False


class Npc(_Combatant, kw_only=True):
    shared_sheet: Shared[NpcSheet]
    health: int
    fate: Fate = "standing"
    secret: bool = False
    standing_ruling: Standing | None = None
    shows: Shown = "none"
    mask: str = ""
    hidden: bool = False

    @property
    def sheet(self) -> NpcSheet:
        return self.shared_sheet.value

    @property
    def name(self) -> str:
        """As players know them, so that no message gives a true name away."""
        return self.mask or self.sheet.name

    @property
    def standing(self) -> bool:
        return self.fate == "standing" and not self.gone

    @property
    def in_play(self) -> bool:
        return self.standing and not self.hidden


class Fight(Struct, omit_defaults=True):
    rules: HouseRules
    pcs: dict[str, Pc]
    npcs: dict[str, Npc]
    terrain: Shared[Terrain] | None = None
    round: int = 1
    # The open ones, oldest first.
    cards: dict[str, Card] = {}
    # Between fights there are no rounds, but checks, recoveries and intrusions go on.
    ended: bool = False

    def copy(self) -> "Fight":
        twin = copy(self)
        twin.pcs = {key: copy(each) for key, each in self.pcs.items()}
        twin.npcs = {key: copy(each) for key, each in self.npcs.items()}
        twin.cards = dict(self.cards)
        return twin

    @property
    def everyone(self) -> list[Pc | Npc]:
        everyone: list[Pc | Npc] = [*self.pcs.values(), *self.npcs.values()]
        return [each for each in everyone if not each.gone]

    def find(self, who: str) -> Pc | Npc:
        found = self.pcs.get(who) or self.npcs.get(who)
        if not found or found.gone:
            raise Refused("That combatant isn't in this fight.")
        return found

    def pc(self, who: str) -> Pc:
        """A PC who is alive."""
        found = self.find(who)
        if isinstance(found, Npc) and found.hidden:
            raise Refused("That combatant isn't in this fight.")
        if not isinstance(found, Pc):
            raise Refused(f"{found.name} isn't a PC.")
        if not found.standing:
            raise Refused(f"{found.name} is dead.")
        return found

    def npc(self, who: str) -> Npc:
        """An NPC who is standing."""
        found = self.find(who)
        if not isinstance(found, Npc):
            raise Refused(f"{found.name} isn't an NPC.")
        if not found.standing:
            raise Refused(f"{found.name} is {found.fate}.")
        return found

    def card(self, key: str, *steps: str) -> Card:
        card = self.cards.get(key)
        if not card:
            raise Refused("That card is closed already.")
        if steps and card.step not in steps:
            raise Refused("That step of the card isn't the one that is open now.")
        return card
