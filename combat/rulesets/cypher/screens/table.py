"""The parts of a Cypher table."""

from collections.abc import Callable

from combat.presses.press import SeatContext
from combat.screens.battlefield import render_map
from combat.screens.map_labels import initials
from combat.screens.markdown import render_markdown
from combat.screens.parts import render
from combat.services.core.grid.geometry import FEET
from combat.services.core.grid.terrain import square_name
from combat.services.core.interfaces import Viewer
from combat.services.core.wording import listed
from combat.services.cypher import preferences, rounds
from combat.services.cypher.combatant_view import RANGES, CombatantView, combatant_views
from combat.services.cypher.fight import Fight

from . import dashboard
from .actions import Actions
from .cards import Cards


def _initiative(fight: Fight) -> str:
    first = {pc.first for pc in fight.pcs.values() if pc.standing}
    if any(card.kind == "initiative" for card in fight.cards.values()):
        return "rolling initiative"
    return "split initiative" if len(first) > 1 else "NPCs first" if first == {False} else "PCs first"


def _outcome(seen: list[CombatantView]) -> tuple[list[str], list[str]] | None:
    """Who stands and who is down. A table opened between fights has no foes, and so no outcome."""
    if not any(each.npc for each in seen):
        return None
    return [each.name for each in seen if each.standing], [each.name for each in seen if not each.standing]


def _verdict(fight: Fight, seen: list[CombatantView]) -> tuple[str, bool] | None:
    """What is said of a fight that one side has lost, and whether a hidden foe remains for this seat."""
    if not rounds.is_decided(fight):
        return None
    if not any(each.standing for each in seen if not each.npc):
        return "No PC is left standing.", False
    if hidden := [each.name for each in seen if each.npc and each.standing]:
        return f"No foe in sight is left standing. Still hidden: {listed(hidden)}.", True
    return "No foe in sight is left standing.", False


def _map(
    fight: Fight, seen: list[CombatantView], labels: list[str], own: CombatantView | None, doors_work: bool
) -> dict[str, str]:
    if not fight.terrain:
        return {}
    rings = [(name, feet // FEET) for name, feet in RANGES.items()]
    made = render_map(fight, (each for each in seen if each.at), doors_work)
    made["plans"] = render("cypher/battlefield:bands", own and own.at, rings)
    for each, label in zip(seen, labels, strict=True):
        if each.at:
            made[f"token-{each.id}"] = render(
                "table/map:token",
                each.id,
                each.name,
                each.at,
                each.standing,
                None,
                False,
                label,
                int(each.npc),
                each is own,
            )
    return made


def _field(fight: Fight, carded: list[CombatantView], viewer: Viewer) -> dict[str, str]:
    size = (fight.terrain.value.width, fight.terrain.value.height) if fight.terrain else None
    own_first = sorted(carded, key=lambda each: each.id not in viewer.plays)
    return {
        "clock": render("cypher/battlefield:clock", fight.round, _initiative(fight), fight.ended),
        "field": render("cypher/battlefield:field", size, [(each.id, each.npc) for each in own_first]),
    }


def render_snapshot(fight: Fight, viewer: Viewer, portrait_of: Callable[[str], str]) -> dict[str, str]:
    seen = combatant_views(fight, viewer)
    labels = initials(tuple(each.name for each in seen))
    made = _field(fight, seen, viewer) | _map(fight, seen, labels, None, doors_work=False)
    for figure, label in zip(seen, labels, strict=True):
        square = square_name(figure.at) if figure.at else ""
        made[f"combatant-{figure.id}"] = render(
            "cypher/battlefield:roster_entry",
            figure,
            label,
            square,
            None,
            False,
            None,
            portrait_of(figure.id),
        )
    return made | {
        "scene": render("cypher/battlefield:scene", ""),
        "others": render("cypher/card:others", []),
    }


def render_table(context: SeatContext, present: dict[int, str]) -> dict[str, str]:
    fight: Fight = context.current.state
    viewer, seen = context.viewer, combatant_views(fight, context.viewer)
    labels = initials(tuple(each.name for each in seen))
    cards, actions = Cards(context), Actions(context, seen)
    scene = context.current.scene
    made = {
        **_field(fight, [] if context.console.dashboard else seen, viewer),
        "scene": render("cypher/battlefield:scene", render_markdown(scene.text) if scene else ""),
        "others": render("cypher/card:others", cards.others),
        "prompts": render(
            "cypher/actions:prompts",
            cards.own,
            bool(actions.parts),
            fight.ended and _outcome(seen),
            _verdict(fight, seen),
            viewer.gm,
        ),
        **_map(fight, seen, labels, actions.figure, doors_work=viewer.gm),
        **cards.parts,
        **actions.parts,
    }
    for figure, label in zip(seen, labels, strict=True):
        player = context.table.player_of(figure.id)
        played_by = (player.name, player.pk in present) if player else None
        pc = fight.pcs.get(figure.id) if figure.id in viewer.plays and not viewer.gm else None
        orders = pc and (pc.usual_defence, pc.defends_alone, pc.sheet.effort)
        square = square_name(figure.at) if figure.at else ""
        made[f"combatant-{figure.id}"] = render(
            "cypher/battlefield:roster_entry",
            figure,
            label,
            square,
            played_by,
            viewer.gm,
            orders,
            context.table.portrait_of(figure.id),
        )
    if viewer.gm:
        made["settings"] = render(
            "cypher/battlefield:settings", preferences.rules_for_all(fight), fight.ended
        )
        made |= dashboard.render_dashboard(context, seen) if context.console.dashboard else {}
    return made
