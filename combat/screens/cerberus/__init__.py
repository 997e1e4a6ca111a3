"""The parts of a Cerberus table."""

from combat.forms.orders import Sitting
from combat.services.cerberus.fight import Fight, round_and_tick
from combat.services.cerberus.orders import Orders
from combat.services.cerberus.phrases import wall_name
from combat.services.cerberus.reach import opportunity_weapon
from combat.services.cerberus.view import figures
from combat.services.ground.terrain import square_name

from ..parts import render
from ..tokens import column_names, initials
from . import dashboard
from .bearings import survey
from .hand import Hand
from .plans import plans

__all__ = ["parts", "survey"]


def _opportunities(fight: Fight, who: str) -> list[tuple[str, str]]:
    """With no map, those at whom the GM can offer this combatant an attack of opportunity."""
    watcher = fight.combatants[who]
    if fight.mapped or not (watcher.standing and opportunity_weapon(watcher)):
        return []
    return [(each.id, each.sheet.name) for each in fight.standing if each.opposes(watcher)]


def parts(sitting: Sitting, present: dict[int, str]) -> dict[str, str]:
    fight: Fight = sitting.running.state
    viewer = sitting.viewer
    seen = figures(fight, viewer, sitting.desk.looking)
    sides = list(dict.fromkeys(each.side for each in sorted(seen, key=lambda each: each.npc)))
    hand = Hand(sitting, seen)
    terrain = fight.terrain.value
    made = {
        "clock": render("cerberus/field:clock", *round_and_tick(fight.tick), fight.ended),
        "field": render(
            "cerberus/field:field",
            (terrain.width, terrain.height) if fight.mapped else None,
            [] if sitting.console.dashboard else [each.id for each in seen],
        ),
        "terrain": render("table/map:terrain", fight.terrain, column_names(terrain.width)),
        "raised": render(
            "table/map:raised",
            fight.walls,
            [(door.line, fight.is_open(index)) for index, door in enumerate(terrain.doors)],
            viewer.gm,
        ),
        "plans": render("cerberus/plans:plans", plans(fight, seen, hand)),
        "tokens": render(
            "table/map:tokens",
            [(each.id, each.hidden) for each in sorted(seen, key=lambda each: each.hp.value > 0)],
        ),
        **hand.parts(),
    }
    for figure, label in zip(seen, initials(tuple(each.name for each in seen)), strict=True):
        look = label, sides.index(figure.side) % 4
        player = sitting.table.player_of(figure.id)
        played_by = (player.name, player.pk in present) if player else None
        own = hand.who is not None and hand.who.id == figure.id
        made[f"token-{figure.id}"] = render(
            "table/map:token",
            figure.id,
            figure.name,
            figure.at,
            figure.hp.value > 0,
            None if figure.hp.shown == "none" else figure.hp.value / figure.hp.most,
            bool(figure.casting),
            *look,
            own,
        )
        orders = fight.combatants[figure.id].orders if figure.id in viewer.plays and not viewer.gm else None
        ruling = viewer.gm and not fight.ended
        made[f"figure-{figure.id}"] = render(
            "cerberus/field:figure",
            figure,
            *look,
            square_name(figure.at) * fight.mapped,
            played_by,
            ruling,
            orders,
            sitting.table.portrait_of(figure.id),
            _opportunities(fight, figure.id) if ruling else [],
        )
    if viewer.gm:
        walls = [(wall.key, f"{wall.spell}, {wall_name(wall.line)}") for wall in fight.walls]
        made["settings"] = render(
            "cerberus/field:settings",
            fight.waive_pauses,
            fight.wait_for_gm,
            walls,
            fight.ended,
            all(each.orders != Orders() for each in fight.present if each.npc),
        )
        made |= dashboard.parts(sitting, seen) if sitting.console.dashboard else {}
    return made
