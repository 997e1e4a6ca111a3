"""What views are drawn from, so that a page which is up to date can be told without drawing its view."""

import msgspec

from combat.models.table import Table
from combat.services.stored import digest


def sources_of(table: Table, present: dict[int, str]) -> dict[int, str]:
    """By seat, a word that changes whenever its view may. Whatever else a view comes to show belongs here.

    A dashboard has none, because it also reads the GM's notes and rulebook.
    """
    running = table.running
    shared = (
        table.campaign.name,
        running and (running.stamp, [(each.token, each.deadline) for each in running.awaiting]),
        [(pk, seat.name, seat.role, present.get(pk)) for pk, seat in table.seats.items()],
        [
            (each.key, each.name, each.npc, each.seat_id, table.portrait_of(each.key))
            for each in table.characters
        ],
    )
    sources = dict.fromkeys(table.seats, digest(msgspec.msgpack.encode(shared)))
    for pk, desk in running.desks.items() if running else ():
        sources[pk] = "" if desk.console.get("dashboard") else f"{sources.get(pk)}.{desk.version}"
    return sources
