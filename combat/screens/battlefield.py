"""The parts that show a fight and are alike in every ruleset: the map's layers, and the GM's table."""

from collections.abc import Iterable, Sequence
from typing import Any

from combat.presses.press import SeatContext
from combat.services.core.grid.geometry import Wall
from combat.services.core.grid.terrain import square_name
from combat.services.core.state import BaseFight

from .map_labels import column_names
from .parts import render


def render_map(
    fight: BaseFight[Any], tokens: Iterable[Any], doors_work: bool, walls: Sequence[tuple[str, Wall]] = ()
) -> dict[str, str]:
    """`tokens` are the combatants on the map, the topmost last. `walls` are those raised in play, by name."""
    if not fight.terrain:
        return {}
    doors = [(door.line, fight.is_open(index)) for index, door in enumerate(fight.doors)]
    return {
        "terrain": render("table/map:terrain", fight.terrain, column_names(fight.terrain.value.width)),
        "raised": render("table/map:raised", walls, doors, doors_work),
        "tokens": render("table/map:tokens", [(each.id, each.hidden) for each in tokens]),
    }


def door_buttons(fight: BaseFight[Any], doors: Iterable[int]) -> list[tuple[int, bool, str]]:
    """Return each door's number, whether it is open, and the name of a square beside it."""
    if not fight.terrain:
        return []
    terrain = fight.terrain.value
    return [(door, fight.is_open(door), square_name(terrain.door_square(door))) for door in doors]


def render_numbers(context: SeatContext, headings: Sequence[str]) -> dict[str, str]:
    """Return the dashboard's table, with slots for `row-<id>`, `tools` and any open `inspector`."""
    present = {each.id: each for each in context.current.state.present}
    opened = present.get(context.panels.inspecting)
    parts = {"numbers": render("table/dashboard:numbers", headings, list(present), bool(opened))}
    if opened:
        players = [(seat.pk, seat.name) for seat in context.table.players.values()]
        player = context.table.player_of(opened.id)
        parts["combatant-settings"] = render(
            "table/dashboard:combatant_settings", opened.id, opened.secrecy, players, player and player.pk
        )
    return parts
