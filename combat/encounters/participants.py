"""What preparing an encounter needs to know of a ruleset, and who is in its cast."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Protocol, cast

from combat.models import Character
from combat.services.core.errors import Refused
from combat.services.core.grid.geometry import Square
from combat.services.core.names import name_key
from combat.services.core.scene_file import LONGEST_NAME, MOST_COMBATANTS
from combat.sheets.layout import Fields

PARTY, FOES = "party", "foes"
# What is kept from the players about an NPC. A cast's entry and a scene's combatant use the same fields.
SECRETS = ("hidden", "mask", "shows")


class Casting(Protocol):
    """What the module `combat.forms.<ruleset>.casting` holds."""

    # Whether combatants have sides, and scenes have conditions to hand out.
    SIDES: bool
    CONDITIONS: bool
    # The scene fields that a PC takes from fight to fight, and those that an NPC may start with.
    CARRIED: tuple[str, ...]
    STARTING: tuple[str, ...]
    # What an NPC's sheet needs besides a name and a level, or None if that is too much to assume.
    QUICK_NPC: Fields | None
    # Whether PCs have things to do at the table with nobody to fight.
    BETWEEN_FIGHTS: bool
    # The command that ends a fight.
    END: Any

    def entrant(self, sheet: Fields, carried: Fields, side: str, npc: bool) -> Fields:
        """A scene's combatant. What they carry is cut down to a maximum that has shrunk since."""

    def carried_with(self, old: Fields, new: Fields) -> Fields:
        """What a PC outside a fight carries, once the `new` fields are set."""


def casting_of(ruleset_name: str) -> Casting:
    return cast(Casting, import_module(f"combat.rulesets.{ruleset_name}.participants"))


@dataclass
class Participant:
    """One entry of a cast, with the PC that it stands for."""

    entry: Fields
    character: Character | None = None

    @property
    def sheet(self) -> Fields:
        sheet: Fields = self.character.sheet if self.character else self.entry["sheet"]
        return sheet

    @property
    def name(self) -> str:
        return self.character.name if self.character else str(self.sheet["name"])

    @property
    def side(self) -> str:
        return self.entry.get("side") or (PARTY if self.character else FOES)

    @property
    def at(self) -> Square | None:
        return (self.entry["at"][0], self.entry["at"][1]) if self.entry.get("at") else None

    @property
    def present(self) -> bool:
        return not self.entry.get("absent")

    @property
    def hidden(self) -> bool:
        return bool(self.entry.get("hidden"))


def check_names(names: list[str]) -> None:
    if len(names) > MOST_COMBATANTS:
        raise Refused(f"A fight holds {MOST_COMBATANTS} combatants at most, and that makes {len(names):,}.")
    counts = Counter(map(name_key, names))
    for name in names:
        if counts[name_key(name)] > 1:
            raise Refused(f"Two combatants are called “{name}”. Rename one of them.")


def strip_number(name: str) -> str:
    return re.sub(r" \d{1,4}$", "", name)[: LONGEST_NAME - 5]


def numbered(name: str, count: int, taken: Iterable[str]) -> list[str]:
    """Numbers go on from the highest that the fight has had, so that none is ever used twice."""
    stem, taken = strip_number(name), set(map(name_key, taken))
    found = (re.fullmatch(rf"{re.escape(name_key(stem))}(?: (\d{{1,5}}))?", each) for each in taken)
    highest = max((int(match[1] or 1) for match in found if match), default=0)
    if count == 1 and not highest and name_key(name) not in taken:
        return [name]
    return [f"{stem} {highest + nth}" for nth in range(1, count + 1)]
