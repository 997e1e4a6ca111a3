"""Sending each connected seat its own view. Whoever made a change renders it for all."""

import asyncio
import secrets
from collections.abc import Callable, Coroutine, Set
from datetime import datetime
from typing import Any

import msgspec
from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.conf import settings
from redis import RedisError

from accounts.models import Seat
from combat.models.table import Table
from combat.screens.stand_in import stand_in
from combat.screens.table import view_of
from combat.screens.view import SOCKET, Shown, View

from . import mishaps, presence

THIS_PROCESS = secrets.token_hex(8)

Show = Callable[[View], Coroutine[Any, Any, None]]

# This process's sockets, by seat. They are handed their views, which spares a copy and a queue for each.
_here: dict[int, dict[Show, asyncio.AbstractEventLoop]] = {}


def seat_group(seat_id: int) -> str:
    return f"seat.{seat_id}"


def listen(seat_id: int, show: Show) -> None:
    _here.setdefault(seat_id, {})[show] = asyncio.get_running_loop()


def stop_listening(seat_id: int, show: Show) -> None:
    _here.get(seat_id, {}).pop(show, None)
    if not _here.get(seat_id):
        _here.pop(seat_id, None)


def sockets_of(seat_id: int) -> int:
    return len(_here.get(seat_id, ()))


def presence_of(seat_ids: Set[int]) -> tuple[dict[int, str], set[int]]:
    """Who is known to be connected, and of whom nothing is known because Redis doesn't answer."""
    here = {seat_id: SOCKET for seat_id in seat_ids if seat_id in _here}
    others = {*seat_ids} - here.keys()
    try:
        return (presence.among(others) | here if others else here), set()
    except RedisError:
        return here, others


def present_at(table: Table) -> dict[int, str]:
    return presence_of(table.seats.keys())[0]


def view_for(
    table: Table, seat: Seat, present: dict[int, str], last_visit: datetime | None = None, brief: bool = False
) -> View:
    """A view that can't be drawn costs no other seat theirs, and leaves the GM a way back."""
    try:
        return view_of(table, seat, present, last_visit, brief)
    except mishaps.DATABASE_ERRORS:
        raise
    except Exception:
        mishaps.report(f"The view of seat {seat.pk}")
        return stand_in(table, seat)


def views_for_all(table: Table) -> dict[int, View]:
    """Brief ones. A seat that may be connected gets one too: the channel layer makes up for a failed push."""
    present, unknown = presence_of(table.seats.keys())
    seats = [*(seat for seat, mode in present.items() if mode == SOCKET), *unknown]
    return {pk: view_for(table, table.seats[pk], present, brief=True) for pk in seats}


def view_to_follow(shown: Shown, table: Table, seat: Seat, brief: View | None = None) -> View:
    """The least that brings a page up to date. `brief` is its brief view, if that is drawn already."""
    brief = brief or view_for(table, seat, present_at(table), brief=True)
    return brief if shown.leads_on_to(brief) else view_for(table, seat, present_at(table))


async def tell(seat_id: int, message: dict[str, Any]) -> None:
    """A push that is lost is made good by the next heartbeat, so it never fails a command."""
    if layer := get_channel_layer():
        await layer.group_send(seat_group(seat_id), message)


async def push(views: dict[int, View], but: Show | None = None) -> None:
    running = asyncio.get_running_loop()
    for seat_id, view in views.items():
        for show, loop in tuple(_here.get(seat_id, {}).items()):
            if loop is not running:
                asyncio.run_coroutine_threadsafe(show(view), loop)
            elif show != but:
                await show(view)
    for seat_id, view in views.items() if settings.REDIS_URL else ():
        packed = msgspec.msgpack.encode(view.shortened())
        await tell(seat_id, {"type": "table.view", "from": THIS_PROCESS, "view": packed})


def announce(campaign_id: int) -> None:
    """For a change made outside a socket, once it is committed."""
    async_to_sync(push)(views_for_all(Table.load(campaign_id)))
