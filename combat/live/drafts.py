"""Saving what a seat has half done."""

import msgspec

from combat.forms.orders import Sitting
from combat.models import SeatDesk
from combat.models.statements import delete, insert, update


def save(sitting: Sitting) -> None:
    running, seat = sitting.running, sitting.seat
    row = running.desks.get(seat.pk)
    if row is None:
        delete(SeatDesk, "seat_id", seat.pk)
        row = running.desks[seat.pk] = SeatDesk(seat=seat, encounter=running.encounter)
    row.data, row.console = msgspec.json.encode(sitting.desk), msgspec.to_builtins(sitting.console)
    row.version += 1
    if row.pk:
        update(row, ("data", "console", "version"))
    else:
        insert(row)
