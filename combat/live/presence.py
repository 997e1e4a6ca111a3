"""Who is connected. It lives in the cache and lapses by itself, so a crash leaves nobody behind."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import NamedTuple

import redis
from django.core.cache import caches
from django.db import IntegrityError
from django.utils import timezone

from combat.models import Visit
from combat.screens.view import POLLING, SOCKET

from . import mishaps

# A hidden tab's timers run once a minute.
_SECONDS = {SOCKET: 150, POLLING: 12}
# A little over a heartbeat, because a phone may be locked without a last word.
_LOOKING_SECONDS = {SOCKET: 25, POLLING: 6}
# Django's own `cache` would open a connection to Redis for each socket.
cache = caches.create_connection("default")

# For so long after Redis has hung, nobody waits for it again.
_SHUNNED_SECONDS = 5
_shunned_until = 0.0


@contextmanager
def _unless_hanging() -> Iterator[None]:
    global _shunned_until
    if time.monotonic() < _shunned_until:
        raise redis.ConnectionError("Redis hung a moment ago")
    try:
        yield
    except redis.TimeoutError:
        _shunned_until = time.monotonic() + _SHUNNED_SECONDS
        raise


def trust_redis_again() -> None:
    global _shunned_until
    _shunned_until = 0


class _Line(NamedTuple):
    connected_until: float
    looking_until: float


def _key(seat_id: int) -> str:
    return f"lines:{seat_id}"


def _alive(stored: dict[str, tuple[float, float]]) -> dict[str, _Line]:
    return {name: _Line(*times) for name, times in stored.items() if times[0] > time.time()}


def _mode(lines: dict[str, _Line]) -> str:
    return "" if not lines else POLLING if set(lines) == {POLLING} else SOCKET


@_unless_hanging()
def note(seat_id: int, line: str, connected: bool = True, in_sight: bool = True) -> bool:
    """`line` is a socket's channel name, or POLLING. True if this changes what the others see."""
    lines = _alive(cache.get(_key(seat_id), {}))
    before = _mode(lines)
    lines.pop(line, None)
    if connected:
        kind, now = POLLING if line == POLLING else SOCKET, time.time()
        lines[line] = _Line(now + _SECONDS[kind], now + _LOOKING_SECONDS[kind] if in_sight else 0)
    cache.set(_key(seat_id), {name: tuple(times) for name, times in lines.items()}, _SECONDS[SOCKET])
    return _mode(lines) != before


@_unless_hanging()
def looking(seat_id: int) -> bool:
    """Whether the seat has the table on a screen, and not merely in a hidden tab."""
    return any(line.looking_until > time.time() for line in _alive(cache.get(_key(seat_id), {})).values())


def last_seen(seat_id: int) -> datetime | None:
    return Visit.objects.filter(seat_id=seat_id).values_list("seen", flat=True).first()


def note_seen(seat_id: int) -> None:
    """Nothing fails for want of it. The seat may just have been removed, or the database be full."""
    try:
        with suppress(IntegrityError), mishaps.brief_transaction():
            Visit.objects.update_or_create(seat_id=seat_id, defaults={"seen": timezone.now()})
    except mishaps.DATABASE_ERRORS as error:
        mishaps.trouble_of(error)


@_unless_hanging()
def among(seat_ids: Iterable[int]) -> dict[int, str]:
    """How each connected seat is connected."""
    keys = {_key(seat_id): seat_id for seat_id in seat_ids}
    modes = {keys[key]: _mode(_alive(lines)) for key, lines in cache.get_many(keys).items()}
    return {seat_id: mode for seat_id, mode in modes.items() if mode}
