"""The sockets that one table has in this process. Each process draws the views of its own."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from django.conf import settings

from combat.models.table import Table
from combat.screens.view import SOCKET, View
from combat.services.core.errors import Forbidden

from . import db_errors, presence, pubsub
from .attendance import Attendance
from .commands import SeatRef
from .database import Unanswered, with_database
from .render import view_for

T = TypeVar("T")


class Socket(Protocol):
    seat_ref: SeatRef
    line: str
    session: str | None

    async def show(self, view: View) -> None: ...

    async def catch_up(self, trusting: bool) -> None: ...

    async def unseat(self) -> None: ...


# By their campaigns' ids.
rooms: dict[int, "Room"] = {}


class Room:
    """Whatever reads the database or `attendance` is run by `work`, and so one at a time."""

    def __init__(self, campaign_id: int, key: str) -> None:
        self.campaign_id, self.key, self.loop = campaign_id, key, asyncio.get_running_loop()
        # Replaced and never changed, because other threads read it.
        self.sockets: tuple[Socket, ...] = ()
        self.attendance = Attendance(campaign_id)
        self._behind, self._lines_changed = asyncio.Event(), False
        self._following = asyncio.Event()
        self._tasks = [asyncio.create_task(each) for each in (self._follow(), self._keep_up())]

    @classmethod
    def entered_by(cls, socket: Socket, key: str) -> "Room":
        campaign_id = socket.seat_ref.campaign_id
        room = rooms.get(campaign_id)
        # After a restore, an id may have passed to another campaign.
        if room is None or room.key != key:
            room = rooms[campaign_id] = cls(campaign_id, key)
        room.sockets += (socket,)
        return room

    async def ready(self) -> None:
        """From now on, no news is missed."""
        await self._following.wait()

    def leave(self, socket: Socket) -> None:
        # Cancelling the tasks a second time would cut off their unsubscribing.
        if socket not in self.sockets:
            return
        self.sockets = tuple(each for each in self.sockets if each is not socket)
        if not self.sockets:
            if rooms.get(self.campaign_id) is self:
                del rooms[self.campaign_id]
            for task in self._tasks:
                task.cancel()

    async def work(self, task: Callable[..., T], *arguments: Any, push: bool = False) -> T:
        return await with_database(self.key, task, *arguments, push=push)

    async def show(self, views: dict[SeatRef, View], but: Socket | None = None) -> None:
        for socket in self.sockets:
            if socket is not but and (view := views.get(socket.seat_ref)):
                await socket.show(view)

    async def hear(self, word: dict[str, Any]) -> None:
        if word["type"] == pubsub.UNSEAT:
            for socket in self.sockets:
                if socket.seat_ref.seat_id == word["seat"] and word["session"] in (None, socket.session):
                    await socket.unseat()
        elif word["type"] == pubsub.RESYNC:
            # Redis may be empty. Catching up notes presence, and checks the session and the seat.
            presence.trust_redis_again()
            for socket in self.sockets:
                await socket.catch_up(trusting=True)
            await self.hear({"type": pubsub.CHANGE})
        else:
            self._lines_changed |= word["type"] == pubsub.CHANGE
            self._behind.set()

    async def _follow(self) -> None:
        if not settings.REDIS_URL:
            self._following.set()
            return
        async with pubsub.subscribe(self.campaign_id) as next_word:
            self._following.set()
            while True:
                try:
                    await self.hear(await next_word())
                except Exception:
                    db_errors.report(f"News of campaign {self.campaign_id}")

    async def _keep_up(self) -> None:
        """However much news comes while views are being drawn, they are drawn once more."""
        while await self._behind.wait():
            self._behind.clear()
            lines_changed, self._lines_changed = self._lines_changed, False
            try:
                with suppress(Forbidden, Unanswered):
                    await self.show(await self.work(self._draw_afresh, lines_changed, push=True))
            except Exception:
                db_errors.report(f"A push in campaign {self.campaign_id}")

    def _draw_afresh(self, lines_changed: bool) -> dict[SeatRef, View]:
        if lines_changed:
            self.attendance.doubt()
        return self.views(self.load())

    def load(self) -> Table:
        return self.checked(Table.load(self.campaign_id))

    def checked(self, table: Table) -> Table:
        if table.campaign.key != self.key:
            raise Forbidden("This campaign is gone.")
        return table

    def views(self, table: Table) -> dict[SeatRef, View]:
        """Brief ones, for all here who still hold their seats."""
        present, views = self.present(), {}
        for seat_ref in {socket.seat_ref for socket in self.sockets}:
            with suppress(Forbidden):
                views[seat_ref] = view_for(
                    table, table.seat(seat_ref.seat_id, seat_ref.user_id), present, brief=True
                )
        return views

    def present(self) -> dict[int, str]:
        return self.with_those_here(self.attendance.modes())

    def with_those_here(self, modes: dict[int, str]) -> dict[int, str]:
        """They are known to be present even while Redis is away."""
        return modes | {socket.seat_ref.seat_id: SOCKET for socket in self.sockets}

    def is_elsewhere_too(self, seat_id: int) -> bool:
        """Whether the seat may have a socket in another process."""
        return self.attendance.may_have_socket(seat_id, besides={socket.line for socket in self.sockets})
