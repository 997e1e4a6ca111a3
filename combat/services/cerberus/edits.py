"""The GM's changes to a fight, and the first speaker's place in it (C7)."""

from ..errors import Refused
from . import commands, events
from .fight import Fight
from .harm import fall
from .plan import Plan


def declared(fight: Fight, who: str) -> events.Declared:
    """A declaration, as it is shown to all."""
    plan = Plan(fight, fight.combatants[who], fight.declarations[who])
    feet = fight.ground.path_cost(plan.start, plan.path)
    return events.Declared(
        who, plan.declaration, feet, fight.rules.declaration_bonus if who == fight.speaker else ""
    )


def speak(fight: Fight, who: str) -> events.Declared:
    """Show the first speaker's declaration, and have opponents who had sealed look at theirs again."""
    fight.speaker = who
    speaker = fight.combatants[who]
    fight.unconfirmed = tuple(
        other for other in fight.declarations if fight.combatants[other].opposes(speaker)
    )
    return declared(fight, who)


def forget_declaration(fight: Fight, who: str) -> None:
    fight.declarations.pop(who, None)
    fight.unconfirmed = tuple(other for other in fight.unconfirmed if other != who)
    fight.made_by_gm = tuple(other for other in fight.made_by_gm if other != who)


def judge_victory(fight: Fight) -> list[events.Event]:
    sides = {each.side for each in fight.standing}
    was_decided = fight.decided
    fight.decided = len(sides) < 2 and len({each.side for each in fight.combatants.values()}) > len(sides)
    return [events.Decided(min(sides, default=""))] if fight.decided and not was_decided else []


def apply(fight: Fight, edit: commands.Edit, mid_tick: bool) -> list[events.Event]:
    before: int | str | None = None
    then: list[events.Event] = []
    standing = len(fight.standing)
    match edit:
        case commands.SetHP():
            who = fight.find(edit.who)
            if edit.hp > who.sheet.hp:
                raise Refused(f"{who.name} has {who.sheet.hp} HP at most.")
            before, who.hp = who.hp, edit.hp
            if not who.standing:
                fall(who)
                if not mid_tick:
                    forget_declaration(fight, who.id)
                    fight.speaker = "" if fight.speaker == who.id else fight.speaker
        case commands.PinCover():
            who = fight.find(edit.who)
            before, who.cover = who.cover, edit.cover
        case commands.SetSecret():
            who = fight.find(edit.who)
            if not who.npc:
                raise Refused("Only an NPC's numbers can be secret.")
            who.secret = edit.secret
        case commands.SetRoller():
            if mid_tick:
                raise Refused(
                    "Priority is settled for this tick. Undo to before it resolved, or wait for the next."
                )
            fight.rollers.pop(fight.find(edit.who).id, None)
            if edit.rolls is not None:
                fight.rollers[edit.who] = edit.rolls
        case commands.NameSpeaker():
            before, then = fight.speaker, _name_speaker(fight, edit.who, mid_tick)
        case commands.RemoveWall():
            before = next((wall.spell for wall in fight.walls if wall.key == edit.wall), None)
            if before is None:
                raise Refused("That wall is gone already.")
            fight.walls = tuple(wall for wall in fight.walls if wall.key != edit.wall)
        case commands.SetPace():
            fight.waive_pauses, fight.wait_for_gm = edit.waive_pauses, edit.wait_for_gm
        case commands.SetHouseRules():
            fight.rules = edit.rules
    return [events.Edited(edit, before, len(fight.standing) < standing), *then]


def _name_speaker(fight: Fight, who: str, mid_tick: bool) -> list[events.Event]:
    """The GM may name someone who has spoken aloud but has yet to fill in their board."""
    declaration = fight.declarations.get(who)
    if who and not fight.find(who).standing:
        raise Refused(f"{fight.combatants[who].name} is down.")
    if who and (declaration or mid_tick) and not (declaration and declaration.actions):
        raise Refused(f"Speaking first takes at least one action, and {fight.combatants[who].name} has none.")
    fight.speaker, fight.unconfirmed = who, ()
    return [speak(fight, who)] if declaration and not mid_tick else []
