"""Saving what a seat has half done."""

import msgspec

from combat.forms.orders import Sitting
from combat.models import SeatDesk
from combat.models.statements import delete, insert, update
from combat.models.table import Running

_ORDERS_REMEMBERED = 50


def has_carried_out(running: Running, seat_id: int, order_id: str) -> bool:
    row = running.desks.get(seat_id)
    return row is not None and order_id in row.recent


def save(sitting: Sitting, order_id: str = "") -> None:
    running, seat = sitting.running, sitting.seat
    row = running.desks.get(seat.pk)
    if row is None:
        delete(SeatDesk, "seat_id", seat.pk)
        row = running.desks[seat.pk] = SeatDesk(seat=seat, encounter=running.encounter)
    row.data, row.console = msgspec.json.encode(sitting.desk), msgspec.to_builtins(sitting.console)
    row.recent = [*row.recent[-_ORDERS_REMEMBERED:], *filter(None, [order_id])]
    row.version += 1
    if row.pk:
        update(row, ("data", "console", "recent", "version"))
    else:
        insert(row)
