"""What a websocket passes on its way to a consumer: the origin check, the session, the router."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from channels.auth import AuthMiddlewareStack
from channels.routing import URLRouter
from django.conf import settings
from django.urls import re_path

from combat.live import db_errors

Application = Callable[..., Awaitable[None]]


def origin_allowed(origin: str, host: str) -> bool:
    """Whether the origin is this site. Channels' validator refuses LAN addresses, and admits any port."""
    origin, host = origin.lower(), host.lower()
    own = {f"http://{host.removesuffix(':80')}", f"https://{host.removesuffix(':443')}"} if host else set()
    return bool(origin) and (origin in own or origin == settings.PUBLIC_URL)


async def _refuse(scope: dict[str, Any], receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


def socket_application(patterns: Sequence[Any]) -> Application:
    # Without a last route the router raises, and logs the path.
    unrouted: Any = _refuse
    routes: list[Any] = [*patterns, re_path("", unrouted)]
    routed: Any = AuthMiddlewareStack(URLRouter(routes))

    async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        allowed = origin_allowed(headers.get(b"origin", ""), headers.get(b"host", ""))
        # While the database is away, no session can be looked up.
        if not allowed or db_errors.seen_recently(db_errors.UNAVAILABLE):
            return await _refuse(scope, receive, send)
        try:
            await routed(scope, receive, send)
        except db_errors.DATABASE_ERRORS as error:
            db_errors.classify(error)
            await send({"type": "websocket.close"})

    return application
