"""What the state of a fight has in every ruleset. A ruleset's own state extends these classes."""

from collections.abc import Mapping
from copy import copy
from typing import Any, ClassVar, Generic, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from .errors import Refused
from .grid.terrain import Door, Terrain
from .interfaces import Viewer
from .secrecy import Disclosure, HealthDisplay, Secrecy, Secrets
from .storage import Shared

Sheet = TypeVar("Sheet")


def under_new_maximum(left: int, old_most: int, most: int) -> int:
    """Return what is left once a maximum changes. That alone never empties a store, or fills an empty one."""
    return min(most, max(1, left + most - old_most)) if left else 0


class BaseCombatant(Struct, Generic[Sheet], kw_only=True, omit_defaults=True):
    """A combatant's state. Every field is immutable, so a shallow copy is enough."""

    # What players see of a secret NPC's health, unless the GM says otherwise.
    usually_shows: ClassVar[HealthDisplay] = "band"

    id: str
    shared_sheet: Shared[Sheet]
    npc: bool = False
    # Removed. They stay on the list, because the chronicle speaks of them.
    gone: bool = False
    real_dice: bool = False
    hidden: bool = False
    secret: bool = False
    shows: HealthDisplay = "band"
    mask: str = ""
    # The first mask that they have had since they were last hidden, if the GM has changed that one.
    earlier_mask: str = ""

    @property
    def sheet(self) -> Sheet:
        return self.shared_sheet.value

    @property
    def true_name(self) -> str:
        sheet: Any = self.sheet
        return str(sheet.name)

    @property
    def name(self) -> str:
        """The name by which players know them, so that no message gives a true name away."""
        return self.mask or self.true_name

    @property
    def secrecy(self) -> Secrecy:
        known_mask = self.earlier_mask if self.hidden and self.earlier_mask else self.mask
        shows = self.shows if self.secret else "open"
        return Secrecy(self.true_name, self.npc, self.mask, self.hidden, shows, known_mask)

    def is_known_to(self, viewer: Viewer) -> bool:
        """Return whether the viewer may know their numbers."""
        return not self.secret or viewer.may_act_for(self.id)

    def conceal(self, hidden: bool, mask: str, shows: Disclosure | None, secret: bool = False) -> None:
        """Set an NPC's secrets. With no `shows`, `secret` says whether its numbers are closed as usual."""
        if self.npc:
            self.hidden, self.mask = hidden, mask
            self.secret = secret if shows is None else shows != "open"
            if shows is not None and shows != "open":
                self.shows = shows


Combatant = TypeVar("Combatant", bound=BaseCombatant[Any])


class BaseFight(Struct, Generic[Combatant], kw_only=True, omit_defaults=True):
    rules: Any = {}
    terrain: Shared[Terrain] | None = None
    # The doors that have been opened or shut since the fight began.
    swung: tuple[int, ...] = ()
    ended: bool = False

    @property
    def combatants(self) -> Mapping[str, Combatant]:
        """Everyone who has been in the fight, by id. A subclass usually makes this a field."""
        raise NotImplementedError

    def copy(self) -> Self:
        return replace(self, combatants={who: copy(each) for who, each in self.combatants.items()})

    def as_seen(self, viewer: Viewer) -> Self:
        """Return the fight without those hidden from this viewer, so that nothing can give them away."""
        seen = {
            who: each for who, each in self.combatants.items() if not each.hidden or viewer.may_act_for(who)
        }
        return self if len(seen) == len(self.combatants) else replace(self, combatants=seen)

    @property
    def present(self) -> list[Combatant]:
        """Everyone who hasn't been removed, including the hidden and the fallen."""
        return [each for each in self.combatants.values() if not each.gone]

    @property
    def in_sight(self) -> list[Combatant]:
        return [each for each in self.present if not each.hidden]

    def find(self, who: str) -> Combatant:
        found = self.combatants.get(who)
        if found is None or found.gone:
            raise Refused("That combatant isn't in this fight.")
        return found

    def find_selected(self, who: tuple[str, ...]) -> list[Combatant]:
        """Return each combatant whom the GM has ticked, once."""
        if not who:
            raise Refused("Tick at least one combatant.")
        return [self.find(each) for each in dict.fromkeys(who)]

    @property
    def secrets(self) -> Secrets:
        return {who: each.secrecy for who, each in self.combatants.items()}

    @property
    def doors(self) -> tuple[Door, ...]:
        return self.terrain.value.doors if self.terrain else ()

    def is_open(self, door: int) -> bool:
        return self.doors[door].open != (door in self.swung)

    def toggle_door(self, door: int) -> None:
        self.swung = tuple(sorted({*self.swung} ^ {door}))
