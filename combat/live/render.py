"""Drawing a seat's view for a page, whatever goes wrong."""

from datetime import datetime

from accounts.models import Seat
from combat.models.table import Table
from combat.screens.error_view import stand_in
from combat.screens.table import view_of
from combat.screens.view import PageState, View

from . import db_errors


def view_for(
    table: Table, seat: Seat, present: dict[int, str], last_visit: datetime | None = None, brief: bool = False
) -> View:
    """A view that can't be drawn costs no other seat theirs, and leaves the GM a way back."""
    try:
        return view_of(table, seat, present, last_visit, brief)
    except db_errors.DATABASE_ERRORS:
        raise
    except Exception:
        db_errors.report(f"The view of seat {seat.pk}")
        return stand_in(table, seat)


def view_to_follow(
    shown: PageState, table: Table, seat: Seat, present: dict[int, str], brief: View | None = None
) -> View:
    """The least that brings a page up to date. `brief` is its brief view, if that is drawn already."""
    brief = brief or view_for(table, seat, present, brief=True)
    return brief if shown.leads_on_to(brief) else view_for(table, seat, present)
