"""The threads on which sockets use the database. All sockets of a table take turns on the same one."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from time import monotonic
from typing import Any, TypeVar

from django.conf import settings
from django.db import close_old_connections

from . import db_errors

T = TypeVar("T")
_Turn = tuple[Future[Any], Callable[[], Any]]

# SQLite has one writer. With PostgreSQL, some tables play on while another waits for the network.
_LANES = 1 if settings.USES_SQLITE else 2
# A connection that answered so lately is used again unchecked. If it fails after all, pages send again.
_SOUND_SECONDS = 1

_lane = threading.local()


class Unanswered(Exception):
    pass


def _run(work: Callable[[], Any]) -> Any:
    """When one socket has waited for the database in vain, those queued behind it don't."""
    if db_errors.lately(db_errors.AWAY):
        raise Unanswered
    if monotonic() > getattr(_lane, "answered", 0) + _SOUND_SECONDS:
        close_old_connections()
    try:
        done = work()
    except db_errors.DATABASE_ERRORS as error:
        db_errors.trouble_of(error)
        close_old_connections()
        raise Unanswered from error
    _lane.answered = monotonic()
    return done


class _Lane:
    """In a rush, pushes go before new orders. Otherwise a command would queue once in each process."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "database")
        self._pushes: deque[_Turn] = deque()
        self._others: deque[_Turn] = deque()

    def queue(self, work: Callable[[], T], push: bool) -> asyncio.Future[T]:
        future = Future[T]()
        (self._pushes if push else self._others).append((future, work))
        self._thread.submit(self._take_turn)
        return asyncio.wrap_future(future)

    def _take_turn(self) -> None:
        future, work = (self._pushes or self._others).popleft()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(_run(work))
            except BaseException as error:
                future.set_exception(error)


_lanes = [_Lane() for _ in range(_LANES)]


async def with_database(table_key: str, work: Callable[..., T], *arguments: Any, push: bool = False) -> T:
    return await _lanes[hash(table_key) % _LANES].queue(partial(work, *arguments), push)
