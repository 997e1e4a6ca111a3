"""What processes tell each other of a table. It says only that there is something to look up."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings

# An order was carried out; something else changed, presence perhaps; sockets have lost their seat.
ORDER, CHANGE, UNSEAT = "table.order", "table.change", "table.unseat"
# From the channel layer itself: news may have been missed.
RESUME = "table.resume"

THIS_PROCESS = secrets.token_hex(8)


def _group(campaign_id: int) -> str:
    return f"table.{campaign_id}"


def _signed(news: dict[str, Any]) -> dict[str, Any]:
    return {**news, "from": THIS_PROCESS}


async def tell(campaign_id: int, news: dict[str, Any]) -> None:
    """News that is lost is made good by the next heartbeat, so it never fails a command."""
    if layer := get_channel_layer():
        await layer.group_send(_group(campaign_id), _signed(news))


def tell_now(loop: asyncio.AbstractEventLoop, campaign_id: int, news: dict[str, Any]) -> None:
    """From a room's database thread, so that other processes draw their views while this one does."""
    if settings.REDIS_URL:
        layer: Any = get_channel_layer()
        layer.group_send_now(loop, _group(campaign_id), _signed(news))


@asynccontextmanager
async def following(campaign_id: int) -> AsyncIterator[Any]:
    """Gives a function that waits for the next news from another process."""
    layer: Any = get_channel_layer()
    channel = await layer.new_channel()
    await layer.group_add(_group(campaign_id), channel)
    try:
        yield partial(_next, layer, channel)
    finally:
        await layer.group_discard(_group(campaign_id), channel)


async def _next(layer: Any, channel: str) -> Any:
    while (news := await layer.receive(channel)).get("from") == THIS_PROCESS:
        pass
    return news
