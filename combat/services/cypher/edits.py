"""The GM's changes to a fight."""

from ..errors import Refused
from . import commands, events, pools
from .fight import DEAD, RECOVERIES, Fight, Npc, Pc
from .sheet import MOST_POINTS

MOST_CONDITIONS = 30


def limit_of(who: Pc | Npc, number: commands.Number) -> int:
    if isinstance(who, Npc) != (number == "health"):
        raise Refused(f"{who.name} has no such number.")
    if isinstance(who, Pc) and number in ("might", "speed", "intellect"):
        return who.sheet.pools[number]
    return {"track": DEAD, "recoveries": len(RECOVERIES)}.get(number, MOST_POINTS)


def value_of(who: Pc | Npc, number: commands.Number) -> int:
    value: int = getattr(who.pools if isinstance(who, Pc) and hasattr(who.pools, number) else who, number)
    return value


def _set_number(who: Pc | Npc, edit: commands.SetNumber) -> events.Edited:
    number = edit.number
    if edit.value > limit_of(who, number):
        raise Refused(f"{who.name}'s {number} can be {limit_of(who, number)} at most.")
    before = value_of(who, number)
    if isinstance(who, Pc) and number in ("might", "speed", "intellect"):
        return events.Edited(edit, before, pools.shift(who, who.pools.having(number, edit.value)))
    setattr(who, number, edit.value)
    if isinstance(who, Npc) and who.standing != bool(who.health):
        who.fate = "standing" if who.health else "incapacitated"
    return events.Edited(edit, before)


def _npc(fight: Fight, who: str) -> Npc:
    return fight.npcs.get(who) or fight.npc(who)


def apply(fight: Fight, edit: commands.Edit) -> events.Edited:
    match edit:
        case commands.SetNumber():
            return _set_number(fight.find(edit.who), edit)
        case commands.SetFate():
            _npc(fight, edit.who).fate = edit.fate
        case commands.AddCondition():
            if len(fight.find(edit.who).conditions) >= MOST_CONDITIONS:
                raise Refused(f"A combatant can have {MOST_CONDITIONS} conditions at most.")
            fight.find(edit.who).take_on(edit.condition)
        case commands.RemoveCondition():
            who = fight.find(edit.who)
            if not who.has(edit.name):
                raise Refused("That condition has ended already.")
            who.conditions = tuple(each for each in who.conditions if each.name != edit.name)
        case commands.SetSecret():
            _npc(fight, edit.who).secret = edit.secret
        case commands.SetStanding():
            for key in edit.npcs:
                _npc(fight, key).standing_ruling = edit.ruling
        case commands.AllowRealDice():
            fight.pc(edit.who).real_dice = edit.allowed
        case commands.SetHouseRules():
            fight.rules = edit.rules
    return events.Edited(edit)
