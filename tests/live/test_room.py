import asyncio
from contextlib import asynccontextmanager
from threading import Event
from types import SimpleNamespace

import pytest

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
        room = Room.join(socket, "a table")
        await room.subscribed.wait()
        for _ in range(2):
            room.leave(socket)
            await asyncio.sleep(0)
        await asyncio.wait(room._tasks)

    settings.REDIS_URL = "redis://127.0.0.1"
    monkeypatch.setattr(pubsub, "subscribe", subscribe)
    asyncio.run(come_and_go())
    assert unsubscribed == [7]


@pytest.mark.django_db
def test_a_table_waits_for_its_own_work_and_no_others():
    done, started, go_on = [], Event(), Event()

    def slow():
        started.set()
        go_on.wait(60)
        return note("slow")

    def note(name):
        done.append(name)
        return {}

    async def play():
        busy, quiet = Room(1, "busy"), Room(2, "quiet")
        first = asyncio.create_task(busy.run(slow))
        second = asyncio.create_task(busy.run(note, "behind it"))
        await asyncio.to_thread(started.wait, 60)
        # Its socket has gone, but its thread works on.
        first.cancel()
        with pytest.raises(ValueError, match="no number"):
            await quiet.run(int, "no number")
        await quiet.run(note, "another table")
        go_on.set()
        await second

    asyncio.run(play())
    assert done == ["another table", "slow", "behind it"]
