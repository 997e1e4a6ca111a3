"""A table's lines as this process last read them, so that an order needn't ask Redis who is there."""

import time
from collections.abc import Container

from redis import RedisError

from combat.screens.view import POLLING

from . import presence
from .commands import SeatRef

# Arrivals and departures are news, and heartbeats read the lines too. This bounds what both may miss.
_TRUSTED_SECONDS = 30


class Attendance:
    def __init__(self, campaign_id: int) -> None:
        self._campaign_id = campaign_id
        self._learn([])
        self.doubt()

    def _learn(self, lines: list[presence.Line]) -> None:
        self._lines, self._modes = lines, presence.modes(lines)
        self._until = min([time.time() + _TRUSTED_SECONDS, *(line.connected_until for line in lines)])

    def doubt(self) -> None:
        self._until = 0

    def note(self, seat_ref: SeatRef, line: str, connected: bool = True, in_sight: bool = True) -> bool:
        """True if this changes what the others see."""
        try:
            lines, changed = presence.note(seat_ref, line, connected, in_sight)
        except RedisError:
            return False
        self._learn(lines)
        return changed

    def modes(self) -> dict[int, str]:
        if time.time() >= self._until:
            try:
                self._learn(presence.lines_at(self._campaign_id))
            except RedisError:
                return {}
        return self._modes

    def may_have_socket(self, seat_id: int, besides: Container[str]) -> bool:
        return time.time() >= self._until or any(
            line.seat_id == seat_id and line.name != POLLING and line.name not in besides
            for line in self._lines
        )
