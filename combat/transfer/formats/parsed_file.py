"""What a file would import."""

from dataclasses import dataclass, field
from typing import Any, Literal

from combat.pictures import EncodedPicture

Fields = dict[str, Any]


@dataclass
class ParsedFile:
    kind: Literal["roster", "actor", "scene", "map"]
    # A map suits any ruleset.
    ruleset: str | None = None
    # That in which the file's text was read. A workbook states its own.
    encoding: str | None = None
    # In the scene format, with only the fields that the file gives, or that a roster's sheet had already.
    combatants: list[Fields] = field(default_factory=list)
    # The same, as the ruleset has read them.
    validated: list[Any] = field(default_factory=list)
    npcs: list[bool] = field(default_factory=list)
    # A roster's `Record` for each combatant.
    records: list[Any] = field(default_factory=list)
    map: Fields | None = None
    picture: EncodedPicture | None = None
    # A scene's, as the ruleset has read them.
    conditions: list[Any] = field(default_factory=list)
    # A scene's other top-level fields.
    scene_fields: Fields = field(default_factory=dict)
    guessed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def without_none(**fields: Any) -> Fields:
    """Return the fields that aren't None."""
    return {name: value for name, value in fields.items() if value is not None}
