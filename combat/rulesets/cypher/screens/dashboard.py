"""The GM's dashboard for a Cypher fight."""

from combat.presses.press import SeatContext
from combat.screens.battlefield import door_buttons, render_numbers
from combat.screens.parts import render
from combat.services.cypher.combatant_view import CombatantView
from combat.services.cypher.fight import Fight

_HEADINGS = ("Might, Health", "Speed", "Intellect", "XP", "State")


def render_dashboard(context: SeatContext, views: list[CombatantView]) -> dict[str, str]:
    fight: Fight = context.current.state
    parts = render_numbers(context, _HEADINGS)
    parts["tools"] = render("cypher/dashboard:tools", door_buttons(fight, range(len(fight.doors))))
    for view in views:
        opened = view.id == context.panels.inspecting
        parts[f"row-{view.id}"] = render("cypher/dashboard:row", view, opened)
        if opened:
            pc = fight.pcs.get(view.id)
            orders = pc and (pc.usual_defence, pc.defends_alone, pc.sheet.effort)
            parts["inspector"] = render("cypher/dashboard:inspector", view, orders)
    return parts
