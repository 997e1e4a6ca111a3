"""What push, e-mail and webhooks have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Protocol, TypeVar

from django.conf import settings
from django.utils import timezone

from accounts.models import Seat
from combat.live import presence
from combat.models import Awaiting
from combat.models.notices import Destination

D = TypeVar("D", bound=Destination)


class Undelivered(Exception):
    """Its text is for whoever set the channel up."""


@dataclass(frozen=True)
class Message:
    seat: Seat
    waits: list[Awaiting]
    reminder: bool


@dataclass(frozen=True)
class Pace:
    """How long a thing waits before a seat is told of it."""

    away: timedelta
    # None if a seat that is present is never told.
    present: timedelta | None
    # The least time between messages, while something in the earlier one still waits.
    gap: timedelta
    is_present: Callable[[Seat], bool]


BY_POST = Pace(
    away=timedelta(seconds=15),
    present=timedelta(minutes=2),
    gap=timedelta(minutes=2),
    is_present=presence.is_connected,
)


class Channel(Protocol[D]):
    name: str
    pace: Pace

    def destinations(self, only: Seat | None = None) -> dict[Seat, D]:
        """The seats that can be told this way."""

    def send(self, destination: D, message: Message) -> None:
        """Raises `Undelivered`."""


def link(destination: Destination, path: str) -> str:
    return f"{settings.PUBLIC_URL or destination.origin}{path}"


def note_outcome(destination: Destination, failure: str) -> None:
    """An update, because the destination may have been removed during the sending."""
    rows = type(destination)._default_manager.filter(pk=destination.pk)
    rows.update(failure=failure, failed=timezone.now() if failure else None)
