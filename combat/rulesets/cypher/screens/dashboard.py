"""The GM's dashboard for a Cypher fight."""

from combat.presses.press import SeatContext
from combat.screens.dashboard import seats_to_hand_to
from combat.screens.parts import render
from combat.services.cypher.combatant_view import CombatantView
from combat.services.cypher.fight import Fight

from .actions import door_buttons


def parts(context: SeatContext, seen: list[CombatantView]) -> dict[str, str]:
    fight: Fight = context.current.state
    opened = next((each for each in seen if each.id == context.console.inspecting), None)
    made = {
        "numbers": render("cypher/dashboard:numbers", [each.id for each in seen], opened and opened.id),
        "tools": render("cypher/dashboard:tools", door_buttons(fight, range(len(fight.doors)))),
        **{f"row-{each.id}": render("cypher/dashboard:row", each, each is opened) for each in seen},
    }
    if opened:
        npc, pc = fight.npcs.get(opened.id), fight.pcs.get(opened.id)
        secrecy = npc.shows if npc and npc.secret else "open"
        orders = pc and (pc.usual_defence, pc.defends_alone, pc.sheet.effort)
        made["inspector"] = render(
            "cypher/dashboard:inspector", opened, secrecy, orders, *seats_to_hand_to(context, opened.id)
        )
    return made
