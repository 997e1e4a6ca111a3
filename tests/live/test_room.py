import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

from combat.live import pubsub
from combat.live.commands import SeatRef
from combat.live.room import Room


def test_a_socket_that_leaves_twice_lets_its_room_unsubscribe(settings, monkeypatch):
    unsubscribed = []

    @asynccontextmanager
    async def subscribe(campaign_id):
        try:
            yield asyncio.Event().wait
        finally:
            await asyncio.sleep(0)
            unsubscribed.append(campaign_id)

    async def come_and_go():
        socket = SimpleNamespace(seat_ref=SeatRef(7, 1, 1))
        room = Room.entered_by(socket, "a table")
        await room.ready()
        for _ in range(2):
            room.leave(socket)
            await asyncio.sleep(0)
        await asyncio.wait(room._tasks)

    settings.REDIS_URL = "redis://127.0.0.1"
    monkeypatch.setattr(pubsub, "subscribe", subscribe)
    asyncio.run(come_and_go())
    assert unsubscribed == [7]
