"""The threads on which sockets run rules, queries and rendering, so that the event loop never waits."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import close_old_connections

from . import db_errors

T = TypeVar("T")

# A table uses one at a time. They take at most half of the connections in PostgreSQL's pool.
_threads = ThreadPoolExecutor(8, "table")


class DatabaseUnavailableError(Exception):
    pass


def _run(work: Callable[..., T], *arguments: Any) -> T:
    # When one socket has waited for the database in vain, those queued behind it don't.
    if db_errors.seen_recently(db_errors.UNAVAILABLE):
        raise DatabaseUnavailableError
    try:
        return work(*arguments)
    except db_errors.DATABASE_ERRORS as error:
        db_errors.classify(error)
        raise DatabaseUnavailableError from error
    finally:
        close_old_connections()


async def run_in_thread(work: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.get_running_loop().run_in_executor(_threads, _run, work, *arguments)
