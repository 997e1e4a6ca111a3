"""A character's sheet and what play has cost them. While they are in the latest fight, it has the truth."""

from typing import Any

from combat.models import Character
from combat.models.table import Table
from combat.services.ruleset import SPECTATOR

from . import gate


def _in_fight(table: Table, character: Character) -> bool:
    return table.running is not None and character.key in table.ruleset.roster(table.running.state)


def carried(table: Table, character: Character, by_gm: bool = True) -> dict[str, Any]:
    """Scene fields such as `current_hp` and `xp`. Anyone but a GM gets them as far as they are published."""
    fields: dict[str, Any] = character.carried
    if table.running is None:
        return fields
    running = table.running if by_gm else table.running.seen_by(SPECTATOR, table.ruleset)
    return table.ruleset.carried(running.state).get(character.key, fields)


def save_sheet(table: Table, author: gate.Author, character: Character, sheet: dict[str, Any]) -> None:
    """Needs a locked table and a valid sheet. Damage and spent points stay as they are."""
    if _in_fight(table, character):
        gate.submit(table, author, table.ruleset.set_sheet(character.key, sheet))
    character.name, character.sheet = sheet["name"], sheet
    character.save()


def rest(table: Table, author: gate.Author, character: Character) -> None:
    """Needs a locked table. It restores all but XP."""
    author.require_gm()
    if table.running and character.key in table.ruleset.carried(table.running.state):
        gate.submit(table, author, table.ruleset.rest(character.key))
    else:
        character.carried = {name: value for name, value in character.carried.items() if name == "xp"}
        character.save(update_fields=["carried"])
