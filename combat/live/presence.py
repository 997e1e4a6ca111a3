"""Who is connected. It lapses by itself, so a crash leaves nobody behind.

Each socket of a seat is a line, and so is its polling. With Redis, a table's lines are one hash.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
import redis
from django.conf import settings
from django.db import IntegrityError
from django.utils import timezone

from accounts.models import Seat
from combat.models import Visit
from combat.screens.view import POLLING, SOCKET

from . import db_errors
from .commands import SeatRef

# A hidden tab's timers run once a minute.
_SECONDS = {SOCKET: 150, POLLING: 12}
# A little over a heartbeat, because a phone may be locked without a last word.
_LOOKING_SECONDS = {SOCKET: 25, POLLING: 6}
# For so long after Redis has hung, nobody waits for it again.
_SHUNNED_SECONDS = 5


class Line(NamedTuple):
    seat_id: int
    # A socket's name, or POLLING.
    name: str
    connected_until: float
    looking_until: float


class _InMemory:
    def __init__(self) -> None:
        self.tables: dict[int, dict[str, Line]] = defaultdict(dict)

    def exchange(self, campaign_id: int, changes: dict[str, Line | None]) -> dict[str, Line]:
        """Gives the lines as they were. None removes one."""
        lines = self.tables[campaign_id]
        before = lines.copy()
        for key, line in changes.items():
            if line:
                lines[key] = line
            else:
                lines.pop(key, None)
        return before


class _InRedis:
    shunned_until = 0.0

    def __init__(self, url: str) -> None:
        self._client = redis.Redis.from_url(url, socket_timeout=1, socket_connect_timeout=1)
        self._decode = msgspec.json.Decoder(Line).decode

    @contextmanager
    def _unless_hanging(self) -> Iterator[Any]:
        if time.monotonic() < _InRedis.shunned_until:
            raise redis.ConnectionError("Redis hung a moment ago")
        try:
            yield self._client.pipeline(transaction=False)
        except redis.TimeoutError:
            _InRedis.shunned_until = time.monotonic() + _SHUNNED_SECONDS
            raise

    def exchange(self, campaign_id: int, changes: dict[str, Line | None]) -> dict[str, Line]:
        table = f"ticktable:lines:{campaign_id}"
        with self._unless_hanging() as together:
            together.hgetall(table)
            for key, line in changes.items():
                if line:
                    together.hset(table, key, msgspec.json.encode(line)).expire(table, _SECONDS[SOCKET])
                else:
                    together.hdel(table, key)
            return {key.decode(): self._decode(line) for key, line in together.execute()[0].items()}


_store = _InRedis(settings.REDIS_URL) if settings.REDIS_URL else _InMemory()


def trust_redis_again() -> None:
    _InRedis.shunned_until = 0


def _exchange(campaign_id: int, changes: dict[str, Line | None]) -> dict[str, Line]:
    found, now = _store.exchange(campaign_id, changes), time.time()
    if lapsed := [key for key, line in found.items() if line.connected_until <= now and key not in changes]:
        _store.exchange(campaign_id, dict.fromkeys(lapsed))
    return {key: line for key, line in found.items() if line.connected_until > now}


def lines_at(campaign_id: int) -> list[Line]:
    return list(_exchange(campaign_id, {}).values())


def lines_known(campaign_id: int) -> list[Line]:
    """Empty while Redis is away."""
    try:
        return lines_at(campaign_id)
    except redis.RedisError:
        return []


def modes(lines: list[Line]) -> dict[int, str]:
    """How each connected seat is connected."""
    polling = {line.seat_id: POLLING for line in lines}
    return polling | {line.seat_id: SOCKET for line in lines if line.name != POLLING}


def note(
    seat_ref: SeatRef, name: str, connected: bool = True, in_sight: bool = True
) -> tuple[list[Line], bool]:
    """Gives the table's lines, and whether this changes what the others see."""
    kind, now, key = POLLING if name == POLLING else SOCKET, time.time(), f"{seat_ref.seat_id}:{name}"
    line = Line(seat_ref.seat_id, name, now + _SECONDS[kind], now + _LOOKING_SECONDS[kind] if in_sight else 0)
    before = _exchange(seat_ref.campaign_id, {key: line if connected else None})
    after = [each for other, each in before.items() if other != key] + [line] * connected
    return after, modes(after) != modes(list(before.values()))


def is_connected(seat: Seat) -> bool:
    return seat.pk in modes(lines_at(seat.campaign_id))


def _looks(seat: Seat, lines: list[Line]) -> bool:
    now = time.time()
    return any(line.seat_id == seat.pk and line.looking_until > now for line in lines)


def is_looking(seat: Seat) -> bool:
    """Whether the seat has the table on a screen, and not merely in a hidden tab."""
    return _looks(seat, lines_at(seat.campaign_id))


def last_seen(seat: Seat, lines: list[Line]) -> datetime | None:
    """None for a seat that is looking still: on a reload, the new page comes before the old socket goes."""
    if _looks(seat, lines):
        return None
    return Visit.objects.filter(seat=seat).values_list("seen", flat=True).first()


def note_seen(seat_id: int) -> None:
    """Nothing fails for want of it. The seat may just have been removed, or the database be full."""
    try:
        with suppress(IntegrityError), db_errors.brief_transaction():
            Visit.objects.update_or_create(seat_id=seat_id, defaults={"seen": timezone.now()})
    except db_errors.DATABASE_ERRORS as error:
        db_errors.trouble_of(error)
