"""Building the context in which a seat's presses are handled and its view is rendered."""

import msgspec

from accounts.models import Seat
from combat.models.table import CurrentFight, Table
from combat.rulesets.registry import WEB_RULESETS

from .dashboard_state import DashboardState
from .press import SeatContext


def build_context(table: Table, current: CurrentFight, seat: Seat) -> SeatContext:
    row, viewer = current.drafts.get(seat.pk), table.viewer(seat)
    drafts_type = WEB_RULESETS[table.ruleset.name].drafts_type
    drafts = msgspec.json.decode(bytes(row.data) if row else b"{}", type=drafts_type)
    current = current.seen_by(viewer, table.ruleset)
    console = msgspec.convert(row.console, DashboardState) if row and viewer.gm else DashboardState()
    return SeatContext(table, current, seat, viewer, drafts.pruned(current.state), console)
