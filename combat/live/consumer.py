"""One page's socket: orders in, changed partials out."""

import json
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs

import msgspec
from autobahn.exception import Disconnected
from channels.generic.websocket import AsyncWebsocketConsumer
from django.contrib.sessions.models import Session
from redis import RedisError

from accounts.models import Seat
from combat.forms.orders import LARGEST_ORDER
from combat.models.table import Table
from combat.screens.view import Shown, View
from combat.services.errors import Forbidden

from . import broadcast, limits, presence, pulse
from .database import Unanswered, with_database
from .frames import frame
from .orders import Chair, Receipt, carry_out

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
    chair: Chair | None = None
    # What arrives in a hidden tab is still new at the next visit.
    in_sight = True
    ending = False

    @property
    def key(self) -> str:
        return str(self.scope["url_route"]["kwargs"]["key"])

    async def dispatch(self, message: Any) -> None:
        try:
            # The stock dispatch first queues for the database thread, only to tidy its connection.
            if message["type"] == "websocket.receive":
                await self.websocket_receive(message)
            elif message["type"] != "table.view":
                await super().dispatch(message)
            elif message["from"] != broadcast.THIS_PROCESS:
                await self._show(msgspec.msgpack.decode(message["view"], type=View))
        except Forbidden:
            await self.close(UNSEATED)
        except Unanswered:
            if self.chair:
                await self.send(frame(self.shown, "", _NO_DATABASE))
            # Its next socket sends the orders again in their order, and catches up.
            await self.close(_TRY_AGAIN)

    async def close(self, code: int | bool | None = None, reason: str | None = None) -> None:
        """Nothing is sent after this, and no order overtakes one that has gone unanswered."""
        if not self.ending:
            self.ending = True
            await super().close(code, reason)

    async def send(self, *frames: Any, **options: Any) -> None:
        # A push runs in the task of the order's sender, whom another's closing tab must not cut off.
        if not self.ending:
            with suppress(Disconnected):
                await super().send(*frames, **options)

    async def connect(self) -> None:
        await self.accept()
        chair = await with_database(self.key, self._find_chair)
        if broadcast.sockets_of(chair.seat_id) >= limits.MOST_SOCKETS or not limits.allow(chair.seat_id):
            await self.close(_TOO_MANY)
            return
        self.chair = chair
        self.shown = Shown.from_mark(
            parse_qs(self.scope["query_string"].decode("latin-1")).get("mark", [""])[0]
        )
        # Joined and counted as present before the first read, so that no change can fall between.
        broadcast.listen(self.chair.seat_id, self._show)
        await self.channel_layer.group_add(broadcast.seat_group(self.chair.seat_id), self.channel_name)
        await self._catch_up(self.chair)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            # An error ends a consumer without a disconnect.
            if self.chair:
                broadcast.stop_listening(self.chair.seat_id, self._show)

    async def disconnect(self, code: int) -> None:
        if self.chair:
            broadcast.stop_listening(self.chair.seat_id, self._show)
            await self.channel_layer.group_discard(
                broadcast.seat_group(self.chair.seat_id), self.channel_name
            )
            with suppress(Unanswered):
                await broadcast.push(await with_database(self.key, self._leave, self.chair))

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.chair or self.ending:
            return
        if len(text_data or bytes_data or "") > LARGEST_ORDER:
            await self.close(_TOO_LARGE)
            return
        try:
            fields = json.loads(text_data or "")
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict) or not all(isinstance(value, str) for value in fields.values()):
            await self.send(frame(self.shown, "", Receipt("", False, "The page sent something unreadable.")))
        elif not limits.allow(self.chair.seat_id):
            await self.send(frame(self.shown, "", limits.too_fast(fields.get("id", ""))))
        elif fields.get("op") == "heartbeat":
            if fields.get("afresh"):
                self.shown = Shown()
            was_in_sight, self.in_sight = self.in_sight, not fields.get("hidden")
            if was_in_sight and not self.in_sight:
                await with_database(self.key, presence.note_seen, self.chair.seat_id)
            await self.channel_layer.group_add(broadcast.seat_group(self.chair.seat_id), self.channel_name)
            await self._catch_up(self.chair, trusting=True)
        else:
            receipt, own, views = await with_database(self.key, self._carry_out, self.chair, fields)
            await self._answer(own, views, receipt)

    async def table_unseat(self, message: dict[str, Any]) -> None:
        if message.get("session") in (None, self.scope["session"].session_key):
            await self.close(UNSEATED)

    async def table_resume(self, message: dict[str, Any]) -> None:
        """Redis is back, perhaps empty. Catching up notes presence, and checks the session and the seat."""
        presence.trust_redis_again()
        if self.chair:
            await self._catch_up(self.chair)

    async def _show(self, view: View) -> None:
        html = self.shown.advance(view)
        if html is None and self.chair:
            with suppress(Forbidden, Unanswered):
                await self._catch_up(self.chair)
        elif html:
            await self.send(frame(self.shown, html))

    async def _catch_up(self, chair: Chair, trusting: bool = False) -> None:
        await self._answer(*await with_database(self.key, self._read, chair, trusting))

    async def _answer(self, own: View | None, views: dict[int, View], receipt: Receipt | None = None) -> None:
        html = self.shown.advance(own) if own else ""
        await self.send(frame(self.shown, html or "", receipt))
        await broadcast.push(views, but=self._show)
        if html is None and self.chair:
            # Another push came between, and this brief view no longer follows from the page.
            await self._catch_up(self.chair)

    def _find_chair(self) -> Chair:
        seat = Seat.objects.filter(
            campaign__key=self.key, user_id=getattr(self.scope.get("user"), "pk", None) or 0
        ).first()
        if seat is None:
            raise Forbidden
        return Chair.of(seat)

    def _own_view(self, table: Table, chair: Chair, views: dict[int, View]) -> View:
        seat = table.seat(chair.seat_id, chair.user_id)
        return broadcast.view_to_follow(self.shown, table, seat, views.get(seat.pk))

    def _read(self, chair: Chair, trusting: bool) -> tuple[View | None, dict[int, View]]:
        session = self.scope["session"].session_key
        up_to_date = trusting and pulse.is_up_to_date(self.shown, chair, session)
        if not (up_to_date or Session.objects.filter(pk=session).exists()):
            raise Forbidden
        arrived = False
        with suppress(RedisError):
            arrived = presence.note(chair.seat_id, self.channel_name, in_sight=self.in_sight)
        if up_to_date and not arrived:
            return None, {}
        table = Table.load(chair.campaign_id)
        table.seat(chair.seat_id, chair.user_id)
        views = broadcast.views_for_all(table) if arrived else {}
        return self._own_view(table, chair, views), views

    def _leave(self, chair: Chair) -> dict[int, View]:
        if self.in_sight:
            presence.note_seen(chair.seat_id)
        with suppress(Forbidden, RedisError):
            if presence.note(chair.seat_id, self.channel_name, connected=False):
                return broadcast.views_for_all(Table.load(chair.campaign_id))
        return {}

    def _carry_out(self, chair: Chair, fields: dict[str, str]) -> tuple[Receipt, View, dict[int, View]]:
        receipt = carry_out(chair, fields)
        table = receipt.table or Table.load(chair.campaign_id)
        views = broadcast.views_for_all(table) if receipt.public else {}
        own = self._own_view(table, chair, views)
        # The seat's other tabs share its desk.
        return receipt, own, {**views, chair.seat_id: own} if receipt.ok else {}
