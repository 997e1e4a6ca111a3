"""The GM's dashboard for a Cerberus fight."""

from msgspec.structs import asdict

from combat.models import RulebookEntry
from combat.presses.press import SeatContext
from combat.screens.dashboard import seats_to_hand_to
from combat.screens.parts import render
from combat.services.cerberus.combatant_view import CombatantView
from combat.services.cerberus.fight import Fight
from combat.services.cerberus.narration.phrases import wall_name
from combat.services.core.grid.terrain import square_name


def _inspector(context: SeatContext, figure: CombatantView) -> str:
    fight: Fight = context.current.state
    who = fight.combatants[figure.id]
    casting = [(each.key, each.spell, each.due - fight.tick, each.damage) for each in who.casting]
    spells = [(spell.name, spell.ticks - 1) for spell in who.sheet.spells]
    secrecy = who.shows if who.secret else "open"
    ruling = fight.rollers.get(who.id), fight.speaker == who.id
    known = list(
        context.table.campaign.rulebook.filter(kind=RulebookEntry.Kind.CONDITION).values_list(
            "name", flat=True
        )
    )
    arguments = figure, casting, spells, secrecy, ruling, who.orders, who.real_dice, known
    return render("cerberus/dashboard:inspector", *arguments, *seats_to_hand_to(context, who.id))


def parts(context: SeatContext, seen: list[CombatantView]) -> dict[str, str]:
    fight: Fight = context.current.state
    names = {each.id: each.name for each in seen}
    opened = next((each for each in seen if each.id == context.console.inspecting), None)
    order = [
        (who, names[who])
        for who in dict.fromkeys((*fight.order, *(each.id for each in fight.standing)))
        if who in names
    ]
    walls = [(wall.key, f"{wall.spell}, {wall_name(wall.line)}") for wall in fight.walls]
    terrain = fight.terrain.value
    doors = [
        (square_name(terrain.door_square(door)), fight.is_open(door)) for door in range(len(terrain.doors))
    ]
    made = {
        "numbers": render("cerberus/dashboard:numbers", list(names), opened and opened.id),
        "tools": render("cerberus/dashboard:tools", order, bool(fight.order), fight.settled, walls, doors),
    }
    for figure in seen:
        who = fight.combatants[figure.id]
        numbers = {**asdict(who.left), "spell_slots": who.spell_slots}
        made[f"row-{who.id}"] = render(
            "cerberus/dashboard:row", figure, numbers, square_name(who.at) * fight.mapped, figure is opened
        )
    if opened:
        made["inspector"] = _inspector(context, opened)
    return made
