"""Telling that a page is up to date by one statement, because most heartbeats find nothing to do."""

from time import monotonic

from combat.models.statements import rows
from combat.screens.view import PageState

from .commands import SeatRef

# A stamp doesn't count such changes as a new portrait. If their push is lost, a fresh view makes it good.
TRUSTED_SECONDS = 50

_STAMP = """SELECT e.id, e.version, e.written, COALESCE(d.version, 0) FROM combat_encounter e
    LEFT JOIN combat_seatdrafts d ON d.encounter_id = e.id AND d.seat_id = ?
    WHERE e.campaign_id = ?
    AND EXISTS (SELECT 1 FROM accounts_seat WHERE id = ? AND user_id = ?)
    AND EXISTS (SELECT 1 FROM django_session WHERE session_key = ?)
    ORDER BY e.id DESC LIMIT 1"""


def is_up_to_date(shown: PageState, seat_ref: SeatRef, session: str | None) -> bool:
    """In all but presence. Never true once the seat or the session is gone."""
    if monotonic() > shown.since + TRUSTED_SECONDS:
        return False
    found = rows(_STAMP, seat_ref.seat_id, seat_ref.campaign_id, seat_ref.seat_id, seat_ref.user_id, session)
    return found == [shown.stamp]
