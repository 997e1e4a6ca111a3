"""What a seat sees when drawing its view fails. It runs as little as it can."""

from accounts.models import Seat
from combat.models.story import page_ending_at
from combat.models.table import Table

from .nesting import nested
from .parts import render
from .view import ROOTS, View


def stand_in(table: Table, seat: Seat) -> View:
    current = table.current
    step = page_ending_at(current.head, table.ruleset).last_step if current and seat.is_gm else None
    parts = {
        "bar": render("table/render_error:bar", current.encounter.key if current else ""),
        "stage": render("table/render_error:stage", table.campaign.key, seat.is_gm, step and step.key),
        "dock": render("table/regions:empty_dock"),
        "composer": render("table/chronicle:composer", None, []),
    }
    return View(nested(ROOTS, parts), [], "", "")
