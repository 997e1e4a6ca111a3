"""What preparing an encounter needs to know of a ruleset, and the numbering of NPCs."""

import re
from collections.abc import Iterable
from importlib import import_module
from typing import Any, Protocol, cast

from combat.services.scene import LONGEST_NAME

Fields = dict[str, Any]
PARTY, FOES = "party", "foes"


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

    def entrant(self, sheet: Fields, carried: Fields, side: str, npc: bool) -> Fields:
        """A scene's combatant. What they carry is cut down to a maximum that has shrunk since."""


def casting_of(ruleset_name: str) -> Casting:
    return cast(Casting, import_module(f"combat.forms.{ruleset_name}.casting"))


def stem_of(name: str) -> str:
    return re.sub(r" \d{1,4}$", "", name)[: LONGEST_NAME - 5]


def numbered(name: str, count: int, taken: Iterable[str]) -> list[str]:
    """Numbers go on from the highest that the fight has had, so that none is ever used twice."""
    stem, taken = stem_of(name), list(taken)
    found = (re.fullmatch(rf"{re.escape(stem)}(?: (\d{{1,5}}))?", each) for each in taken)
    highest = max((int(match[1] or 1) for match in found if match), default=0)
    if count == 1 and not highest and name not in taken:
        return [name]
    return [f"{stem} {highest + nth}" for nth in range(1, count + 1)]
