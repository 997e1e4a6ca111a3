"""What importing and exporting need to know of each ruleset. They deal in the scene format alone."""

from typing import Any, Protocol

from combat.rulesets.cerberus.importers import roster as cerberus
from combat.rulesets.cypher.importers import roster as cypher

from .parsed_file import Fields
from .rosters.record import Record


class Dialect(Protocol):
    # Fields by the plain spelling of their headings.
    COLUMNS: dict[str, str]
    # Those that each weapon has, and those that no other ruleset's roster would have.
    REPEATED: tuple[str, ...]
    TELLTALES: tuple[str, ...]
    # What a new PC lacks if they come from a roster that isn't an export.
    LACKS: str
    # The fields that an export may put under More, and a sheet on which to check them.
    BEYOND_CELLS: tuple[str, ...]
    BARE_SHEET: Fields

    def is_npc(self, record: Record, /) -> bool | None:
        """None if the cells don't say."""

    def from_record(self, record: Record, old: Fields, npc: bool | None, /) -> Fields:
        """A scene's combatant: the `old` sheet, which is empty for a new one, as the cells change it."""

    def to_row(self, combatant: Fields, /) -> tuple[Fields, Fields]:
        """From a combatant with every field: cells by heading, and the fields that they can't hold."""

    def cast_as(self, combatant: Fields, npc: bool, /) -> Fields | None:
        """As a scene's PC or NPC, or None if the sheet can't be one."""

    def derive(self, written: Fields, entrant: Any, /) -> None:
        """Fill in the numbers that the rules work out."""

    def summary(self, written: Fields, /) -> list[str]: ...


DIALECTS: dict[str, Dialect] = {"cerberus": cerberus, "cypher": cypher}
