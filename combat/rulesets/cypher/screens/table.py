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


def _outcome(views: list[CombatantView]) -> tuple[list[str], list[str]] | None:
    """Return who stands and who is down, or None for a table that was opened between fights."""
    if not any(each.npc for each in views):
        return None
    return [each.name for each in views if each.standing], [each.name for each in views if not each.standing]


def _victory_text(fight: Fight, views: list[CombatantView]) -> tuple[str, bool] | None:
    """If one side has lost, return the words for it, and whether this seat knows of a hidden foe."""
    if not rounds.is_decided(fight):
        return None
    if not any(each.standing for each in views if not each.npc):
        return "No PC is left standing.", False
    if hidden := [each.name for each in views if each.npc and each.standing]:
        return f"No foe in sight is left standing. Still hidden: {listed(hidden)}.", True
    return "No foe in sight is left standing.", False


def _render_map(
    fight: Fight, views: list[CombatantView], labels: list[str], own: CombatantView | None, doors_work: bool
) -> dict[str, str]:
    if not fight.terrain:
        return {}
    rings = [(name, feet // FEET) for name, feet in RANGES.items()]
    rendered = render_map(fight, (each for each in views if each.at), doors_work)
    rendered["plans"] = render("cypher/battlefield:bands", own and own.at, rings)
    for each, label in zip(views, labels, strict=True):
        if each.at:
            rendered[f"token-{each.id}"] = render(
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
    return rendered


def _render_battlefield(fight: Fight, in_roster: list[CombatantView], viewer: Viewer) -> dict[str, str]:
    size = (fight.terrain.value.width, fight.terrain.value.height) if fight.terrain else None
    own_first = sorted(in_roster, key=lambda each: each.id not in viewer.plays)
    return {
        "clock": render("cypher/battlefield:clock", fight.round, _initiative(fight), fight.ended),
        "field": render("cypher/battlefield:field", size, [(each.id, each.npc) for each in own_first]),
    }


def render_snapshot(fight: Fight, viewer: Viewer, portrait_of: Callable[[str], str]) -> dict[str, str]:
    views = combatant_views(fight, viewer)
    labels = initials(tuple(each.name for each in views))
    rendered = _render_battlefield(fight, views, viewer) | _render_map(
        fight, views, labels, None, doors_work=False
    )
    for view, label in zip(views, labels, strict=True):
        square = square_name(view.at) if view.at else ""
        rendered[f"combatant-{view.id}"] = render(
            "cypher/battlefield:roster_entry",
            view,
            label,
            square,
            None,
            False,
            None,
            portrait_of(view.id),
        )
    return rendered | {
        "scene": render("cypher/battlefield:scene", ""),
        "others": render("cypher/card:others", []),
    }


def render_table(context: SeatContext, present: dict[int, str]) -> dict[str, str]:
    fight: Fight = context.current.state
    viewer, views = context.viewer, combatant_views(fight, context.viewer)
    labels = initials(tuple(each.name for each in views))
    cards, actions = Cards(context), Actions(context, views)
    scene = context.current.scene
    rendered = {
        **_render_battlefield(fight, [] if context.console.dashboard else views, viewer),
        "scene": render("cypher/battlefield:scene", render_markdown(scene.text) if scene else ""),
        "others": render("cypher/card:others", cards.others),
        "prompts": render(
            "cypher/actions:prompts",
            cards.own,
            bool(actions.parts),
            fight.ended and _outcome(views),
            _victory_text(fight, views),
            viewer.gm,
        ),
        **_render_map(fight, views, labels, actions.view, doors_work=viewer.gm),
        **cards.parts,
        **actions.parts,
    }
    for view, label in zip(views, labels, strict=True):
        player = context.table.player_of(view.id)
        played_by = (player.name, player.pk in present) if player else None
        pc = fight.pcs.get(view.id) if view.id in viewer.plays and not viewer.gm else None
        orders = pc and (pc.usual_defence, pc.defends_alone, pc.sheet.effort)
        square = square_name(view.at) if view.at else ""
        rendered[f"combatant-{view.id}"] = render(
            "cypher/battlefield:roster_entry",
            view,
            label,
            square,
            played_by,
            viewer.gm,
            orders,
            context.table.portrait_of(view.id),
        )
    if viewer.gm:
        rendered["settings"] = render(
            "cypher/battlefield:settings", preferences.rules_for_all(fight), fight.ended
        )
        rendered |= dashboard.render_dashboard(context, views) if context.console.dashboard else {}
    return rendered
