"""What e-mail and webhooks have in common."""

from dataclasses import dataclass
from typing import Protocol, TypeVar

from django.conf import settings
from django.utils import timezone

from accounts.models import Seat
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


class Channel(Protocol[D]):
    name: str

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
