"""How much one seat may ask of this process. It is counted in memory, so a command pays no round trip."""

import threading
from time import monotonic

from django.conf import settings

from .commands import Receipt

MOST_SOCKETS = 12
# A quiet seat saves up this many seconds' orders.
BURST_SECONDS = 10

_lock = threading.Lock()
# When each seat's allowance will be whole again.
_whole_at: dict[int, float] = {}


def allow(seat_id: int) -> bool:
    """Count an order, a heartbeat, a poll or a new socket. A refused one costs nothing."""
    now = monotonic()
    with _lock:
        owed = max(_whole_at.get(seat_id, now) - now, 0) + 1 / settings.ORDERS_PER_SECOND
        if owed > BURST_SECONDS:
            return False
        _whole_at[seat_id] = now + owed
    return True


def too_fast(press_id: str) -> Receipt:
    """It isn't a refusal, because the order may be a repeat of one that has been carried out."""
    notice = "Too many orders at once. Wait a moment: this page will send them again."
    return Receipt(press_id[:40], False, notice, resend=True)
