"""Reaching a table's sockets in every process, from a page's request or from a job."""

import asyncio
from functools import partial
from typing import Any

from django.db import transaction

from . import presence, pubsub
from .room import rooms


def present_at(campaign_id: int, lines: list[presence.Line]) -> dict[int, str]:
    modes, room = presence.modes(lines), rooms.get(campaign_id)
    return room.with_those_here(modes) if room else modes


def _spread(campaign_id: int, word: dict[str, Any]) -> None:
    if room := rooms.get(campaign_id):
        asyncio.run_coroutine_threadsafe(room.hear(word), room.loop)
    pubsub.publish(campaign_id, word)


def announce(campaign_id: int) -> None:
    """For a change made outside a socket. It waits for the commit."""
    transaction.on_commit(partial(_spread, campaign_id, {"type": pubsub.CHANGE}))


def unseat(campaign_id: int, seat_id: int, session: str | None = None) -> None:
    """Close a seat's sockets, or only those of one session."""
    _spread(campaign_id, {"type": pubsub.UNSEAT, "seat": seat_id, "session": session})
