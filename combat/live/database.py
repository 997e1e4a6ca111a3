"""The threads on which sockets use the database. All sockets of a table take turns on the same one."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import Any, TypeVar

from django.conf import settings
from django.db import close_old_connections

from . import mishaps

T = TypeVar("T")

# SQLite has one writer. With PostgreSQL, some tables play on while another waits for the network.
_LANES = 1 if settings.USES_SQLITE else 2
# A connection that answered so lately is used again unchecked. If it fails after all, pages send again.
_SOUND_SECONDS = 1

_lane = threading.local()


class Unanswered(Exception):
    pass


def _run(work: Callable[..., Any], *arguments: Any) -> Any:
    """When one socket has waited for the database in vain, those queued behind it don't."""
    if mishaps.lately(mishaps.AWAY):
        raise Unanswered
    if monotonic() > getattr(_lane, "answered", 0) + _SOUND_SECONDS:
        close_old_connections()
    try:
        done = work(*arguments)
    except mishaps.DATABASE_ERRORS as error:
        mishaps.trouble_of(error)
        close_old_connections()
        raise Unanswered from error
    _lane.answered = monotonic()
    return done


_lanes = [ThreadPoolExecutor(1, "database") for _ in range(_LANES)]


async def with_database(table_key: str, work: Callable[..., T], *arguments: Any) -> T:
    lane = _lanes[hash(table_key) % _LANES]
    done: T = await asyncio.get_running_loop().run_in_executor(lane, _run, work, *arguments)
    return done
