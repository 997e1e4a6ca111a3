"""Telling that a page is up to date by one statement, because most heartbeats find nothing to do."""

from time import monotonic

from combat.models.statements import rows
from combat.screens.view import Shown

from . import broadcast
from .orders import Chair

# A stamp doesn't count such changes as a new portrait. If their push is lost, a fresh view makes it good.
TRUSTED_SECONDS = 50

_STAMP = """SELECT e.id, e.version, e.written, COALESCE(d.version, 0) FROM combat_encounter e
    LEFT JOIN combat_seatdesk d ON d.encounter_id = e.id AND d.seat_id = %s
    WHERE e.campaign_id = %s
    AND EXISTS (SELECT 1 FROM accounts_seat WHERE id = %s AND user_id = %s)
    AND EXISTS (SELECT 1 FROM django_session WHERE session_key = %s)
    ORDER BY e.id DESC LIMIT 1"""


def is_up_to_date(shown: Shown, chair: Chair, session: str | None) -> bool:
    """Never true once the seat or the session is gone."""
    if not shown.present or monotonic() > shown.since + TRUSTED_SECONDS:
        return False
    if rows(_STAMP, chair.seat_id, chair.campaign_id, chair.seat_id, chair.user_id, session) != [shown.stamp]:
        return False
    present, _ = broadcast.presence_of(shown.present.keys())
    return present == {seat_id: mode for seat_id, mode in shown.present.items() if mode}
