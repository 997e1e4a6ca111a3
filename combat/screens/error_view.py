"""What a seat sees when drawing its view fails. It runs as little as it can."""

from accounts.models import Seat
from combat.models.story import page_ending_at
from combat.models.table import Table

from .nesting import nested
from .parts import render
from .view import ROOTS, View


def stand_in(table: Table, seat: Seat) -> View:
    running = table.running
    step = page_ending_at(running.head, table.ruleset).last_step if running and seat.is_gm else None
    desk = running.desks.get(seat.pk) if running else None
    parts = {
        "bar": render("table/stand_in:bar", running.encounter.key if running else ""),
        "stage": render("table/stand_in:stage", table.campaign.key, seat.is_gm, step and step.key),
        "desk": render("table/frame:empty_desk"),
        "composer": render("table/chronicle:composer", None, []),
    }
    return View(
        (*running.stamp, desk.version if desk else 0) if running else (), nested(ROOTS, parts), [], "", ""
    )
