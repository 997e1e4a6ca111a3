"""The Redis channel layer, made to outlast Redis.

The stock layer takes no socket while Redis is down, waits on one that hangs, and tells nobody of a gap.
"""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any

import redis
from channels_redis.pubsub import RedisPubSubChannelLayer, RedisSingleShardConnection
from channels_redis.utils import create_pool
from redis.asyncio import Redis

logger = logging.getLogger(__name__)

_PATIENCE, _PAUSE, _PING_EVERY = 1, 0.5, 2
_FAILURES = (redis.RedisError, OSError)


class _Link(RedisSingleShardConnection):  # type: ignore[misc]
    """No caller sees a failure, and only the first waits for it. One task keeps connecting again."""

    def __init__(self, host: dict[str, Any], layer: Any) -> None:
        super().__init__(host, layer)
        self._client = Redis.from_pool(create_pool(host))
        self._blocking = redis.Redis.from_url(
            host["address"], socket_timeout=_PATIENCE, socket_connect_timeout=_PATIENCE
        )
        self._listening: Any = None
        self._keeper: asyncio.Task[None] | None = None
        self._tried, self._down = asyncio.Event(), False
        self._missed: set[str] = set()

    async def _attempt(self, command: Any, *arguments: Any) -> bool:
        with suppress(*_FAILURES):
            async with asyncio.timeout(_PATIENCE):
                await command(*arguments)
            return True
        self._fail()
        return False

    def _fail(self) -> None:
        if not self._down:
            logger.warning("Redis doesn't answer. Until it does, other processes get no pushes.")
        self._down, self._listening = True, None

    async def publish(self, channel: str, message: bytes) -> None:
        if self._down or not await self._attempt(self._client.publish, channel, message):
            self._missed.add(channel)
            self._receive_message({"channel": channel, "data": message})
            self._start()

    def publish_now(self, loop: asyncio.AbstractEventLoop, channel: str, message: bytes) -> None:
        if not self._down:
            try:
                self._blocking.publish(channel, message)
                return
            except _FAILURES:
                loop.call_soon_threadsafe(self._fail)
        asyncio.run_coroutine_threadsafe(self.publish(channel, message), loop)

    async def subscribe(self, channel: str) -> None:
        self._start()
        await self._tried.wait()
        async with self._lock:
            if channel not in self._subscribed_to:
                self._subscribed_to.add(channel)
                if self._listening:
                    await self._attempt(self._listening.subscribe, channel)

    async def unsubscribe(self, channel: str) -> None:
        async with self._lock:
            self._subscribed_to.discard(channel)
            if self._listening:
                await self._attempt(self._listening.unsubscribe, channel)

    async def flush(self) -> None:
        if keeper := self._keeper:
            self._keeper = self._listening = None
            keeper.cancel()
            await asyncio.wait([keeper])
        self._subscribed_to.clear()
        self._blocking.close()
        await self._client.aclose()

    def _start(self) -> None:
        self._keeper = self._keeper or asyncio.create_task(self._keep())

    async def _keep(self) -> None:
        while self._keeper:
            with suppress(*_FAILURES):
                async with self._client.pubsub() as listening:
                    await self._join(listening)
                    await self._listen(listening)
            self._fail()
            self._tried.set()
            await asyncio.sleep(_PAUSE)

    async def _join(self, listening: Any) -> None:
        async with asyncio.timeout(2 * _PATIENCE):
            await self._client.connection_pool.disconnect(inuse_connections=False)
            await self._client.ping()
            # With no subscription at all, the connection would not be in listening mode.
            await listening.subscribe(self.channel_layer.prefix)
            async with self._lock:
                if self._subscribed_to:
                    await listening.subscribe(*self._subscribed_to)
                self._listening = listening
        self._tried.set()
        if self._down:
            logger.warning("Redis answers again")
            self._down, missed, self._missed = False, self._missed, set()
            word = self.channel_layer.channel_layer.serialize({"type": self.channel_layer.on_reconnect})
            for group in self.channel_layer.groups:
                self._receive_message({"channel": group, "data": word})
            for group in missed:
                await self.publish(group, word)

    async def _listen(self, listening: Any) -> None:
        """Until the link fails, or a ping goes unanswered."""
        heard, pinged = time.monotonic(), False
        while self._listening is listening:
            if message := await listening.get_message(timeout=_PAUSE):
                heard, pinged = time.monotonic(), False
                if message["type"] == "message":
                    self._receive_message(message)
            elif time.monotonic() > heard + _PING_EVERY:
                if pinged:
                    return
                heard, pinged = time.monotonic(), await self._attempt(listening.ping)


class RedisLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    """After a gap, each group that may have missed something gets a message of the type `on_reconnect`."""

    def group_send_now(self, loop: asyncio.AbstractEventLoop, group: str, message: dict[str, Any]) -> None:
        """For a thread beside a loop that uses this layer, and would get no turn while the thread works."""
        layer = self._layers[loop]
        channel = layer._get_group_channel_name(group)
        layer._get_shard(channel).publish_now(loop, channel, self.serialize(message))

    def _get_layer(self) -> Any:
        new = asyncio.get_running_loop() not in self._layers
        layer = super()._get_layer()
        if new:
            layer._shards = [_Link(shard.host, layer) for shard in layer._shards]
        return layer
