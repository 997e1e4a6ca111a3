"""What pages and new sockets get while the database is locked, full or away."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from redis import RedisError

from combat.live import db_errors


def unavailable(error: Exception) -> HttpResponse:
    """The page for an error of the database or of Redis."""
    of_redis = isinstance(error, RedisError)
    trouble = f"Redis {db_errors.AWAY}" if of_redis else f"database {db_errors.trouble_of(error)}"
    # Without the request, because its user is in the database.
    page = render_to_string("503.html", {"trouble": trouble})
    return HttpResponse(page, status=503, headers={"Retry-After": "5", "Cache-Control": "no-store"})


class OutageMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return unavailable(error) if isinstance(error, (*db_errors.DATABASE_ERRORS, RedisError)) else None


def closing_in_outage(application: Any) -> Any:
    """A socket's session is looked up before any consumer runs. Its page will try again."""

    async def guarded(scope: dict[str, Any], receive: Any, send: Any) -> None:
        try:
            if not db_errors.lately(db_errors.AWAY):
                await application(scope, receive, send)
                return
        except db_errors.DATABASE_ERRORS as error:
            db_errors.trouble_of(error)
        await send({"type": "websocket.close"})

    return guarded
