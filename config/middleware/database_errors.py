"""What pages and new sockets get while the database is locked, full or away."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from redis import RedisError

from combat.live import db_errors


def unavailable_page(error: Exception) -> HttpResponse:
    """Return the 503 page for an error of the database or of Redis."""
    of_redis = isinstance(error, RedisError)
    cause = f"Redis {db_errors.UNAVAILABLE}" if of_redis else f"database {db_errors.classify(error)}"
    # Without the request, because its user is in the database.
    page = render_to_string("503.html", {"cause": cause})
    return HttpResponse(page, status=503, headers={"Retry-After": "5", "Cache-Control": "no-store"})


class DatabaseErrorMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return (
            unavailable_page(error) if isinstance(error, (*db_errors.DATABASE_ERRORS, RedisError)) else None
        )


def refuse_during_outage(application: Any) -> Any:
    """Wrap the sockets' application, to close a new socket whose session can't be looked up."""

    async def guarded(scope: dict[str, Any], receive: Any, send: Any) -> None:
        try:
            if not db_errors.seen_recently(db_errors.UNAVAILABLE):
                await application(scope, receive, send)
                return
        except db_errors.DATABASE_ERRORS as error:
            db_errors.classify(error)
        await send({"type": "websocket.close"})

    return guarded
