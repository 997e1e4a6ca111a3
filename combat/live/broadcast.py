"""Sending each connected seat its own view. Whoever made a change renders it for all."""

import logging
from typing import Any

import msgspec
from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from redis import RedisError

from combat.models.table import Table
from combat.screens.table import view_of
from combat.screens.view import SOCKET, View

from . import presence

logger = logging.getLogger(__name__)


def seat_group(seat_id: int) -> str:
    return f"seat.{seat_id}"


def present_at(table: Table) -> dict[int, str]:
    """Without Redis nobody seems connected, and play goes on by heartbeats."""
    try:
        return presence.among(table.seats)
    except RedisError:
        logger.warning("Redis is unreachable, so presence is unknown")
        return {}


def views_for_all(table: Table) -> dict[int, View]:
    present = present_at(table)
    return {
        seat: view_of(table, table.seats[seat], present) for seat, mode in present.items() if mode == SOCKET
    }


async def tell(seat_id: int, message: dict[str, Any]) -> None:
    """A push that is lost is made good by the next heartbeat, so it never fails a command."""
    layer = get_channel_layer()
    try:
        if layer:
            await layer.group_send(seat_group(seat_id), message)
    except (RedisError, OSError):
        logger.warning("Redis is unreachable, so a push was dropped")


async def push(views: dict[int, View]) -> None:
    for seat_id, view in views.items():
        await tell(seat_id, {"type": "table.view", "view": msgspec.msgpack.encode(view.shortened())})


def announce(campaign_id: int) -> None:
    """For a change made outside a socket, once it is committed."""
    async_to_sync(push)(views_for_all(Table.load(campaign_id)))
