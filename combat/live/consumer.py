"""One page's socket: orders in, changed partials out."""

import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import parse_qs

from autobahn.exception import Disconnected
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.contrib.sessions.models import Session

from accounts import rate_limits
from accounts.models import Seat
from combat.models.table import Table
from combat.presses.press import LARGEST_PRESS
from combat.screens.view import PageState, View
from combat.services.core.errors import Forbidden

from . import heartbeat, limits, presence, pubsub
from .commands import Receipt, SeatRef, carry_out
from .database import Unanswered, with_database
from .frames import frame
from .render import view_to_follow
from .room import Room, rooms

# The page reloads on this code, and so learns why it has no seat.
UNSEATED = 4403
_TOO_LARGE = 4413
# The page polls instead, and tries again at ever longer intervals.
_TOO_MANY = 4429
_TRY_AGAIN = 4503
# It has no id, so the page keeps its orders.
_NO_DATABASE = Receipt(
    "", False, "The server's database isn't answering. This page keeps what you sent, and will send it again."
)


class TableConsumer(AsyncWebsocketConsumer):
    # These are set once it is `seated`.
    seat_ref: SeatRef
    room: Room
    line: str
    session: str | None
    seated = False
    # What arrives in a hidden tab is still new at the next visit.
    in_sight = True
    ending = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """The stock loop gives each socket a channel and two tasks. Here its room listens for it."""
        self.scope, self.base_send = scope, send
        try:
            while True:
                message = await receive()
                async with self._closing_on_trouble():
                    await getattr(self, message["type"].replace(".", "_"))(message)
        except StopConsumer:
            pass
        finally:
            # An error ends a consumer without a disconnect.
            if self.seated:
                self.room.leave(self)

    @asynccontextmanager
    async def _closing_on_trouble(self) -> AsyncIterator[None]:
        try:
            yield
        except Forbidden:
            await self.unseat()
        except Unanswered:
            if self.seated:
                await self.send(frame(self.shown, "", _NO_DATABASE))
            # Its next socket sends the orders again in their order, and catches up.
            await self.close(_TRY_AGAIN)

    async def close(self, code: int | bool | None = None, reason: str | None = None) -> None:
        """Nothing is sent after this, and no order overtakes one that has gone unanswered."""
        if not self.ending:
            self.ending = True
            await super().close(code, reason)

    async def send(self, *frames: Any, **options: Any) -> None:
        # A push runs in another's task, which this tab's closing must not cut off.
        if not self.ending:
            with suppress(Disconnected):
                await super().send(*frames, **options)

    async def connect(self) -> None:
        await self.accept()
        key = self.scope["url_route"]["kwargs"]["key"]
        self.seat_ref = seat_ref = await with_database(key, self._find_seat, key)
        others = rooms[seat_ref.campaign_id].sockets if seat_ref.campaign_id in rooms else ()
        if sum(
            each.seat_ref == seat_ref for each in others
        ) >= limits.MOST_SOCKETS or not rate_limits.allow_press(seat_ref.seat_id):
            await self.close(_TOO_MANY)
            return
        self.line, self.session = secrets.token_hex(8), self.scope["session"].session_key
        self.shown = PageState.from_mark(
            parse_qs(self.scope["query_string"].decode("latin-1")).get("mark", [""])[0]
        )
        # In the room before the first read, so that no change can fall between.
        self.room, self.seated = Room.entered_by(self, key), True
        await self.room.ready()
        await self._catch_up(arriving=True)

    async def disconnect(self, code: int) -> None:
        if self.seated:
            self.room.leave(self)
            with suppress(Unanswered):
                if await self.room.work(self._leave):
                    await self._announce()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.seated or self.ending:
            return
        if len(text_data or bytes_data or "") > LARGEST_PRESS:
            await self.close(_TOO_LARGE)
            return
        try:
            fields = json.loads(text_data or "")
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict) or not all(isinstance(value, str) for value in fields.values()):
            await self.send(frame(self.shown, "", Receipt("", False, "The page sent something unreadable.")))
        elif not rate_limits.allow_press(self.seat_ref.seat_id):
            await self.send(frame(self.shown, "", limits.too_fast(fields.get("id", ""))))
        elif fields.get("op") == "heartbeat":
            await self._heartbeat(fields)
        else:
            await self._order(fields)

    async def _heartbeat(self, fields: dict[str, str]) -> None:
        if fields.get("afresh"):
            self.shown = PageState()
        was_in_sight, self.in_sight = self.in_sight, not fields.get("hidden")
        if was_in_sight and not self.in_sight:
            await self.room.work(presence.note_seen, self.seat_ref.seat_id)
        await self._catch_up(trusting=True)

    async def _order(self, fields: dict[str, str]) -> None:
        receipt, own, views = await self.room.work(self._carry_out, fields)
        html = self.shown.advance(own)
        await self.send(frame(self.shown, html or "", receipt))
        await self.room.show(views, but=self)
        if html is None:
            # Another push came between, and this brief view no longer follows from the page.
            await self._catch_up()

    async def unseat(self) -> None:
        await self.close(UNSEATED)

    async def show(self, view: View) -> None:
        html = self.shown.advance(view)
        if html is None:
            await self.catch_up()
        elif html:
            await self.send(frame(self.shown, html))

    async def catch_up(self, trusting: bool = False) -> None:
        """`trusting` draws nothing if the page's stamp is the current one."""
        async with self._closing_on_trouble():
            await self._catch_up(trusting)

    async def _catch_up(self, trusting: bool = False, arriving: bool = False) -> None:
        view, changed = await self.room.work(self._read, trusting)
        html = self.shown.advance(view) if view else ""
        await self.send(frame(self.shown, html or ""))
        # Even a seat's second socket is news, to a process that must pass on the seat's drafts.
        if changed or arriving:
            await self._announce()
        if html is None:
            await self._catch_up()

    async def _announce(self) -> None:
        """Presence has changed. A socket that leaves may have closed its room, and another have opened."""
        if room := rooms.get(self.seat_ref.campaign_id):
            await room.hear({"type": pubsub.CHANGE})
        pubsub.publish(self.seat_ref.campaign_id, {"type": pubsub.CHANGE})

    def _find_seat(self, key: str) -> SeatRef:
        user_id = getattr(self.scope.get("user"), "pk", None) or 0
        seat = Seat.objects.filter(campaign__key=key, user_id=user_id).first()
        if seat is None:
            raise Forbidden
        return SeatRef.of(seat)

    def _own_view(self, table: Table, brief: View | None = None) -> View:
        seat = table.seat(self.seat_ref.seat_id, self.seat_ref.user_id)
        return view_to_follow(self.shown, table, seat, self.room.present(), brief)

    def _read(self, trusting: bool) -> tuple[View | None, bool]:
        """The view, unless the page has it already, and whether presence has changed."""
        up_to_date = trusting and heartbeat.is_up_to_date(self.shown, self.seat_ref, self.session)
        if not (up_to_date or Session.objects.filter(pk=self.session).exists()):
            raise Forbidden
        changed = self.room.attendance.note(self.seat_ref, self.line, in_sight=self.in_sight)
        if up_to_date and self.shown.present == self.room.present():
            return None, changed
        return self._own_view(self.room.load()), changed

    def _leave(self) -> bool:
        if self.in_sight:
            presence.note_seen(self.seat_ref.seat_id)
        return self.room.attendance.note(self.seat_ref, self.line, connected=False)

    def _carry_out(self, fields: dict[str, str]) -> tuple[Receipt, View, dict[SeatRef, View]]:
        receipt = carry_out(self.seat_ref, fields)
        table = self.room.checked(receipt.table or Table.load(self.seat_ref.campaign_id))
        # The seat's other tabs share its desk.
        if receipt.ok and (receipt.public or self.room.is_elsewhere_too(self.seat_ref.seat_id)):
            pubsub.publish(self.seat_ref.campaign_id, {"type": pubsub.PRESS})
        views = self.room.views(table) if receipt.public else {}
        own = self._own_view(table, views.get(self.seat_ref))
        return receipt, own, views | {self.seat_ref: own} if receipt.ok else {}
