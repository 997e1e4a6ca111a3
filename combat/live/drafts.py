"""Saving what a seat has half done."""

import msgspec

from combat.models import SeatDrafts
from combat.models.statements import delete, insert, update
from combat.presses.press import SeatContext


def save_drafts(context: SeatContext) -> None:
    current, seat = context.current, context.seat
    row = current.drafts.get(seat.pk)
    if row is None:
        delete(SeatDrafts, "seat_id", seat.pk)
        row = current.drafts[seat.pk] = SeatDrafts(seat=seat, encounter=current.encounter)
    row.data, row.console = msgspec.json.encode(context.drafts), msgspec.to_builtins(context.console)
    row.version += 1
    if row.pk:
        update(row, ("data", "console", "version"))
    else:
        insert(row)
