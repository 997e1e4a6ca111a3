"""The parts of a Cerberus table."""

from collections.abc import Callable, Sequence

from django.conf import settings

from combat.memo import Memo
from combat.presses.press import SeatContext
from combat.screens.battlefield import render_map
from combat.screens.map_labels import initials
from combat.screens.parts import remembered, render
from combat.services.cerberus.combatant_view import CombatantView, combatant_views
from combat.services.cerberus.fight import Fight, round_and_tick
from combat.services.cerberus.narration.phrases import wall_name
from combat.services.cerberus.reach import opportunity_weapon
from combat.services.cerberus.standing_orders import StandingOrders
from combat.services.core.grid.terrain import square_name
from combat.services.core.interfaces import Viewer
from combat.services.core.names import side_name

from . import dashboard
from .map_overlay import Overlay, build_overlay
from .prompts import Prompts

# A token's initials, and the number of its side.
_Look = tuple[str, int]


class _Moment:
    """What has been made of one entry's fight. Seats find it by keys that cost less than `remembered`'s."""

    def __init__(self) -> None:
        self.figures: dict[object, CombatantView] = {}
        self.fields: dict[object, tuple[dict[str, str], list[_Look]]] = {}
        self.drawn: dict[object, dict[str, str]] = {}


_moments: Memo[_Moment] = Memo(0 if settings.DEBUG else 256)


def _opportunities(fight: Fight, who: str) -> list[tuple[str, str]]:
    """With no map, those at whom the GM can offer this combatant an attack of opportunity."""
    watcher = fight.combatants[who]
    if fight.mapped or not (watcher.standing and opportunity_weapon(watcher)):
        return []
    return [(each.id, each.sheet.name) for each in fight.standing if each.opposes(watcher)]


def _field(fight: Fight, seen: list[CombatantView], carded: bool, doors_work: bool) -> dict[str, str]:
    terrain, fallen_first = fight.terrain.value, sorted(seen, key=lambda each: each.hp.value > 0)
    return {
        "clock": render("cerberus/battlefield:clock", fight.tick, *round_and_tick(fight.tick), fight.ended),
        "field": render(
            "cerberus/battlefield:field",
            (terrain.width, terrain.height) if fight.mapped else None,
            [each.id for each in seen if carded],
        ),
        **render_map(fight, fallen_first, doors_work, [(wall.spell, wall.line) for wall in fight.walls]),
    }


def _looks(seen: list[CombatantView]) -> list[_Look]:
    sides = list(dict.fromkeys(each.side for each in sorted(seen, key=lambda each: each.npc)))
    labels = initials(tuple(each.name for each in seen))
    return [(label, sides.index(each.side) % 4) for each, label in zip(seen, labels, strict=True)]


@remembered(most=5120)
def _figure(
    mapped: bool,
    figure: CombatantView,
    look: _Look,
    portrait: str,
    own: bool = False,
    played_by: tuple[str, bool] | None = None,
    ruling: bool = False,
    orders: StandingOrders | None = None,
    opportunities: Sequence[tuple[str, str]] = (),
) -> dict[str, str]:
    who = figure.id
    made = {
        f"trackers-{who}": render("cerberus/battlefield:trackers", who, figure.trackers),
        f"facts-{who}": render("cerberus/battlefield:facts", who, figure.facts),
        f"token-{who}": render(
            "table/map:token",
            figure.id,
            figure.name,
            figure.at,
            figure.hp.value > 0,
            None if figure.hp.shown == "none" else figure.hp.value / figure.hp.most,
            bool(figure.casting),
            *look,
            own,
        ),
        f"combatant-{who}": render("cerberus/battlefield:roster_entry", figure, *look, portrait),
        f"more-{who}": render(
            "cerberus/battlefield:more",
            *(who, side_name(figure.side), square_name(figure.at) if mapped else "", figure.cover),
            *(figure.secret, figure.hidden, figure.mask),
            *(played_by, ruling, bool(orders), opportunities),
        ),
    }
    if ruling:
        made[f"rulings-{who}"] = render(
            "cerberus/battlefield:rulings", who, figure.hp.value, figure.npc, figure.secret
        )
    if orders:
        made[f"orders-{who}"] = render("cerberus/standing_orders:standing_orders", who, orders)
    return made


def render_snapshot(fight: Fight, viewer: Viewer, portrait_of: Callable[[str], str]) -> dict[str, str]:
    seen = combatant_views(fight, viewer)
    made = _field(fight, seen, carded=True, doors_work=False)
    for figure, look in zip(seen, _looks(seen), strict=True):
        made |= _figure(fight.mapped, figure, look, portrait_of(figure.id))
    return made | {"plans": render("cerberus/map_overlay:overlay", Overlay())}


def _field_for(
    context: SeatContext, moment: _Moment, seen: list[CombatantView], own: str | None, present: dict[int, str]
) -> dict[str, str]:
    fight: Fight = context.current.state
    table, gm, carded = context.table, context.viewer.gm, not context.console.dashboard
    outlook = gm, carded, *[each.id for each in seen]
    if outlook not in moment.fields:
        moment.fields[outlook] = _field(fight, seen, carded, doors_work=gm), _looks(seen)
    field, looks = moment.fields[outlook]
    made = field.copy()
    for figure, look in zip(seen, looks, strict=True):
        who, player = figure.id, table.player_of(figure.id)
        played_by = (player.name, player.id in present) if player else None
        shown, plays = (look, table.portrait_of(who), who == own, played_by), who in context.viewer.plays
        # The moment keeps its figures, so no other takes one's id.
        key = id(figure), shown, plays
        if key not in moment.drawn:
            moment.drawn[key] = _figure(
                fight.mapped,
                figure,
                *shown,
                ruling=gm and not fight.ended,
                orders=fight.combatants[who].orders if plays and not gm else None,
                opportunities=_opportunities(fight, who) if gm else (),
            )
        made |= moment.drawn[key]
    return made


def render_table(context: SeatContext, present: dict[int, str]) -> dict[str, str]:
    fight: Fight = context.current.state
    viewer, moment = context.viewer, _moments.get(context.current.head.key, _Moment)
    seen = combatant_views(fight, viewer, context.drafts.looking, moment.figures)
    prompts = Prompts(context, seen)
    made = _field_for(context, moment, seen, prompts.who.id if prompts.who else None, present)
    made["plans"] = render("cerberus/map_overlay:overlay", build_overlay(fight, seen, prompts))
    made |= prompts.parts()
    if viewer.gm:
        walls = [(wall.key, f"{wall.spell}, {wall_name(wall.line)}") for wall in fight.walls]
        made["settings"] = render(
            "cerberus/battlefield:settings",
            fight.waive_pauses,
            fight.wait_for_gm,
            walls,
            fight.ended,
            all(each.orders != StandingOrders() for each in fight.present if each.npc),
        )
        made |= dashboard.render_dashboard(context, seen) if context.console.dashboard else {}
    return made
