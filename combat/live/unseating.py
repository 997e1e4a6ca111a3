"""A socket outlives its session and its seat, unless it is closed."""

from contextlib import suppress
from typing import Any

from asgiref.sync import async_to_sync
from django.contrib.auth.signals import user_logged_out
from django.dispatch import receiver
from django.http import HttpRequest

from accounts.models import User
from accounts.signals import seat_changed
from combat.services.errors import Forbidden

from . import broadcast


@receiver(seat_changed)
def close_seat(seat_id: int, campaign_id: int, **kwargs: Any) -> None:
    async_to_sync(broadcast.tell)(seat_id, {"type": "table.unseat"})
    with suppress(Forbidden):
        broadcast.announce(campaign_id)


@receiver(user_logged_out)
def close_session(request: HttpRequest, user: User | None, **kwargs: Any) -> None:
    for seat in user.seats.all() if user else ():
        async_to_sync(broadcast.tell)(
            seat.pk, {"type": "table.unseat", "session": request.session.session_key}
        )
