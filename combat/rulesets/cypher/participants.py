"""Cypher sheets as a scene's combatants."""

from combat.services.cypher.commands import End
from combat.services.cypher.fight import TRACK
from combat.sheets.layout import Fields

SIDES = CONDITIONS = False
CARRIED = ("current", "xp", "track", "recoveries")
STARTING = ()
QUICK_NPC = {"kind": "npc"}
BETWEEN_FIGHTS = True
END = End()


def entrant(sheet: Fields, carried: Fields, side: str, npc: bool) -> Fields:
    fields = {**sheet, **carried, "kind": "npc" if npc else "pc"}
    if "current" in carried:
        fields["current"] = {stat: min(now, sheet["pools"][stat]) for stat, now in _points(carried).items()}
    return fields


def _points(carried: Fields) -> Fields:
    return {stat: now for stat, now in carried.get("current", {}).items() if now is not None}


def carried_with(old: Fields, new: Fields) -> Fields:
    carried, before = old | new, _points(old)
    if "current" in new:
        after = carried["current"] = before | _points(new)
        # As in a fight, each Pool that empties or fills is a step on the track.
        steps = list(after.values()).count(0) - list(before.values()).count(0)
        if "track" not in new and old.get("track"):
            carried["track"] = TRACK[max(0, min(len(TRACK) - 1, TRACK.index(old["track"]) + steps))]
    return carried
