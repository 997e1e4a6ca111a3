"""Drawing a seat's view for a page, whatever goes wrong."""

from datetime import datetime

from accounts.models import Seat
from combat.models.table import Table
from combat.screens.error_view import stand_in
from combat.screens.table import build_view
from combat.screens.view import View

from . import db_errors


def render_view(
    table: Table, seat: Seat, present: dict[int, str], last_visit: datetime | None = None, brief: bool = False
) -> View:
    """A view that can't be drawn costs no other seat theirs, and leaves the GM a way back."""
    try:
        return build_view(table, seat, present, last_visit, brief)
    except db_errors.DATABASE_ERRORS:
        raise
    except Exception:
        db_errors.log_bug(f"The view of seat {seat.pk}")
        return stand_in(table, seat)
