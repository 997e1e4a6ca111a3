"""What importing and exporting need to know of each ruleset. They deal in the scene format alone."""

from typing import Any, Protocol

from . import cerberus, cypher
from .record import Record
from .result import Fields


class Dialect(Protocol):
    # Fields by the plain spelling of their headings.
    COLUMNS: dict[str, str]
    # Those that each weapon has, and those that no other ruleset's roster would have.
    REPEATED: tuple[str, ...]
    TELLTALES: tuple[str, ...]
    # What a roster can't hold.
    LACKS: str

    def from_record(self, record: Record, /) -> Fields: ...

    def to_row(self, combatant: Fields, /) -> Fields:
        """Cells by heading, which `from_record` reads back."""

    def cast_as(self, combatant: Fields, npc: bool, /) -> Fields | None:
        """As a scene's PC or NPC, or None if the sheet can't be one."""

    def derive(self, written: Fields, entrant: Any, /) -> None:
        """Fill in the numbers that the rules work out."""

    def summary(self, written: Fields, /) -> list[str]: ...


DIALECTS: dict[str, Dialect] = {"cerberus": cerberus, "cypher": cypher}
