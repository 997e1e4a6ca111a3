"""The parts of a Cerberus table."""

from collections.abc import Callable, Iterator, Sequence

from combat.forms.orders import Sitting
from combat.memo import Memo
from combat.services.cerberus.fight import Fight, round_and_tick
from combat.services.cerberus.orders import Orders
from combat.services.cerberus.phrases import wall_name
from combat.services.cerberus.reach import opportunity_weapon
from combat.services.cerberus.script import example
from combat.services.cerberus.view import Figure, figures
from combat.services.ground.terrain import square_name
from combat.services.ruleset import Viewer

from ..parts import remembered, render
from ..tokens import column_names, initials
from . import dashboard
from .bearings import survey
from .hand import Hand
from .lessons import LESSONS, rules_in
from .plans import Plans, plans

__all__ = ["LESSONS", "example", "parts", "rules_in", "still", "survey", "waits_in_secret"]

# A token's initials, and the number of its side.
_Look = tuple[str, int]

# By the key of the entry that they show.
_figures: Memo[dict[object, Figure]] = Memo(256)


def _opportunities(fight: Fight, who: str) -> list[tuple[str, str]]:
    """With no map, those at whom the GM can offer this combatant an attack of opportunity."""
    watcher = fight.combatants[who]
    if fight.mapped or not (watcher.standing and opportunity_weapon(watcher)):
        return []
    return [(each.id, each.sheet.name) for each in fight.standing if each.opposes(watcher)]


def _field(fight: Fight, seen: list[Figure], carded: bool, doors_work: bool) -> dict[str, str]:
    terrain = fight.terrain.value
    return {
        "clock": render("cerberus/field:clock", *round_and_tick(fight.tick), fight.ended),
        "field": render(
            "cerberus/field:field",
            (terrain.width, terrain.height) if fight.mapped else None,
            [each.id for each in seen if carded],
        ),
        "terrain": render("table/map:terrain", fight.terrain, column_names(terrain.width)),
        "raised": render(
            "table/map:raised",
            fight.walls,
            [(door.line, fight.is_open(index)) for index, door in enumerate(terrain.doors)],
            doors_work,
        ),
        "tokens": render(
            "table/map:tokens",
            [(each.id, each.hidden) for each in sorted(seen, key=lambda each: each.hp.value > 0)],
        ),
    }


def _looks(seen: list[Figure]) -> Iterator[tuple[Figure, _Look]]:
    sides = list(dict.fromkeys(each.side for each in sorted(seen, key=lambda each: each.npc)))
    for figure, label in zip(seen, initials(tuple(each.name for each in seen)), strict=True):
        yield figure, (label, sides.index(figure.side) % 4)


@remembered(most=5120)
def _figure(
    mapped: bool,
    figure: Figure,
    look: _Look,
    portrait: str,
    own: bool = False,
    played_by: tuple[str, bool] | None = None,
    ruling: bool = False,
    orders: Orders | None = None,
    opportunities: Sequence[tuple[str, str]] = (),
) -> dict[str, str]:
    who = figure.id
    made = {
        f"trackers-{who}": render("cerberus/field:trackers", who, figure.trackers),
        f"facts-{who}": render("cerberus/field:facts", who, figure.facts),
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
        f"figure-{who}": render("cerberus/field:figure", figure, *look, portrait),
        f"more-{who}": render(
            "cerberus/field:more",
            *(who, figure.side, square_name(figure.at) * mapped, figure.cover),
            *(figure.secret, figure.hidden, figure.mask),
            *(played_by, ruling, bool(orders), opportunities),
        ),
    }
    if ruling:
        made[f"rulings-{who}"] = render(
            "cerberus/field:rulings", who, figure.hp.value, figure.npc, figure.secret
        )
    if orders:
        made[f"orders-{who}"] = render("cerberus/orders:standing_orders", who, orders)
    return made


def still(fight: Fight, viewer: Viewer, portrait_of: Callable[[str], str]) -> dict[str, str]:
    seen = figures(fight, viewer)
    made = _field(fight, seen, carded=True, doors_work=False)
    for figure, look in _looks(seen):
        made |= _figure(fight.mapped, figure, look, portrait_of(figure.id))
    return made | {"plans": render("cerberus/plans:plans", Plans())}


def waits_in_secret(fight: Fight, viewer: Viewer) -> bool:
    if not fight.open or viewer.may_act_for(fight.open.prompt.who):
        return False
    asked = fight.combatants.get(fight.open.prompt.who)
    return asked is not None and (asked.hidden or asked.secret)


def parts(sitting: Sitting, present: dict[int, str]) -> dict[str, str]:
    fight: Fight = sitting.running.state
    viewer = sitting.viewer
    seen = figures(fight, viewer, sitting.desk.looking, _figures.get(sitting.running.head.key, dict))
    hand = Hand(sitting, seen)
    made = {
        **_field(fight, seen, carded=not sitting.console.dashboard, doors_work=viewer.gm),
        "plans": render("cerberus/plans:plans", plans(fight, seen, hand)),
        **hand.parts(),
    }
    for figure, look in _looks(seen):
        player = sitting.table.player_of(figure.id)
        orders = fight.combatants[figure.id].orders if figure.id in viewer.plays and not viewer.gm else None
        made |= _figure(
            fight.mapped,
            figure,
            look,
            sitting.table.portrait_of(figure.id),
            own=hand.who is not None and hand.who.id == figure.id,
            played_by=(player.name, player.pk in present) if player else None,
            ruling=viewer.gm and not fight.ended,
            orders=orders,
            opportunities=_opportunities(fight, figure.id) if viewer.gm else (),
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
