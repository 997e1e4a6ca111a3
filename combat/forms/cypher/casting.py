"""Cypher sheets as a scene's combatants."""

from combat.services.cypher.commands import End

from ..sheet_layout import Fields

SIDES = CONDITIONS = False
CARRIED = ("current", "xp", "track", "recoveries")
STARTING = ()
QUICK_NPC = {"kind": "npc"}
BETWEEN_FIGHTS = True
END = End()


def entrant(sheet: Fields, carried: Fields, side: str, npc: bool) -> Fields:
    fields = {**sheet, **carried, "kind": "npc" if npc else "pc"}
    if "current" in carried:
        given = {stat: now for stat, now in carried["current"].items() if now is not None}
        fields["current"] = {stat: min(now, sheet["pools"][stat]) for stat, now in given.items()}
    return fields
