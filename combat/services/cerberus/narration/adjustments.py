"""The GM's adjustments in words."""

from collections.abc import Iterator

from msgspec.structs import replace

from combat.services.cerberus import changeables, commands, events
from combat.services.cerberus.house_rules import HOUSE_RULES
from combat.services.core.adjustments import describe_arrival, narrate_adjustment
from combat.services.core.grid.terrain import square_name
from combat.services.core.interfaces import Line
from combat.services.core.knowledge import Knowledge

from .attacks import GMS_OWN_RULES
from .phrases import wall_name


def _about_one(event: events.Edited, edit: commands.OnOne, known: Knowledge) -> str:
    name, knows = known.names[edit.who], known.knows(edit.who)
    match edit:
        case commands.SetHP():
            numbers = f" from {event.before} to {edit.hp}" if knows else ""
            return f"sets {name}'s HP{numbers}{', and they go down' * event.fell}"
        case commands.SetMaxHP() if knows:
            return f"sets {name}'s maximum HP from {event.before} to {edit.hp}"
        case commands.SetNumber() if knows:
            return f"sets {name}'s {edit.number.replace('_', ' ')} from {event.before} to {edit.value}"
        case commands.Place():
            return f"puts {name} at {square_name(edit.at)}"
        case commands.PinCover():
            return f"pins {name}'s cover: {edit.cover}" if edit.cover else f"leaves {name}'s cover to the map"
        case commands.AddCondition():
            return f"gives {name} the condition {edit.effect.name}"
        case commands.RemoveCondition():
            return f"ends {name}'s {edit.name}"
        case commands.SetCasting():
            verb = "ends" if edit.damage is None else "starts" if event.before is None else "alters"
            return f"{verb} {name}'s {edit.spell}"
        case commands.Provoke() if knows:
            return (
                f"offers {name} an attack of opportunity on {known.names[edit.mover]}, as the tick resolves"
            )
    return ""


def _about_fight(event: events.Edited, edit: commands.OnFight, known: Knowledge) -> str:
    match edit:
        case commands.NameSpeaker():
            return f"rules that {known.names[edit.who] if edit.who else 'nobody'} spoke first"
        case commands.SetOrder():
            return (
                f"sets the order: {known.list_of(edit.order)}"
                if edit.order
                else "leaves the order to the rules"
            )
        case commands.AddWall():
            return f"puts up a wall from {wall_name(edit.line)}"
        case commands.SetDoor():
            return f"{'opens' if edit.open else 'shuts'} a door"
        case commands.RemoveWall():
            return f"removes the {event.before}"
        case commands.Reinforce():
            return describe_arrival(edit.sheets, edit.hidden, known)
    return ""


def narrate_edit(event: events.Edited, known: Knowledge) -> Iterator[Line]:
    edit = event.edit
    words = (
        _about_one(event, edit, known)
        if isinstance(edit, commands.OnOne)
        else _about_fight(event, edit, known)
    )
    return narrate_adjustment(edit, known, HOUSE_RULES, words)


def narrate_called_roll(event: events.CalledRoll, known: Knowledge) -> Iterator[Line]:
    if event.secret and not known.gm:
        return
    for who, roll in event.rolls:
        name = known.names[who]
        text = (
            f"{name} rolls {f'{roll.total} ' * known.knows(who)}for {event.what}{' in secret' * event.secret}"
        )
        if event.against is not None:
            text += f", and {'succeeds' if roll.total >= event.against else 'fails'}"
        offered = known.offer(changeables.of_dice(name, roll.dice), who)
        offered = tuple(replace(each, secret=each.secret or event.secret) for each in offered)
        yield Line(f"{text}.", "roll", GMS_OWN_RULES, (known.sum_of(who, roll),), changes=offered)
