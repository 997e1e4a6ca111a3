"""The one thread on which all of a process's sockets use the database."""

from collections.abc import Callable
from time import monotonic
from typing import Any, TypeVar

from asgiref.sync import sync_to_async
from django.db import close_old_connections

from . import mishaps

T = TypeVar("T")

# A connection that answered so lately is used again unchecked. A restart of the database takes longer.
_SOUND_SECONDS = 0.1
_answered = 0.0


class Unanswered(Exception):
    pass


@sync_to_async
def with_database(work: Callable[..., T], *arguments: Any) -> T:
    """When one socket has waited for the database in vain, those queued behind it don't."""
    global _answered
    if mishaps.lately(mishaps.AWAY):
        raise Unanswered
    if monotonic() > _answered + _SOUND_SECONDS:
        close_old_connections()
    try:
        done = work(*arguments)
    except mishaps.DATABASE_ERRORS as error:
        mishaps.trouble_of(error)
        close_old_connections()
        raise Unanswered from error
    _answered = monotonic()
    return done
