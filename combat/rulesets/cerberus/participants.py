"""Cerberus sheets as a scene's combatants."""

from combat.services.cerberus.commands import End
from combat.sheets.layout import Fields

SIDES = CONDITIONS = True
CARRIED = ("current_hp", "current_spell_slots")
STARTING = (*CARRIED, "conditions")
QUICK_NPC = None
BETWEEN_FIGHTS = False
END = End()


def entrant(sheet: Fields, carried: Fields, side: str, npc: bool) -> Fields:
    fields = {**sheet, **carried, "side": side, "npc": npc}
    for most in ("hp", "spell_slots"):
        if fields.get(f"current_{most}") is not None:
            fields[f"current_{most}"] = min(fields[f"current_{most}"], sheet.get(most, 0))
    return fields


def carried_with(old: Fields, new: Fields) -> Fields:
    return old | new
