"""Which seat each awaited thing is wanted from."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import BigIntegerField, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.urls import reverse

from accounts.models import Seat
from combat.models import Awaiting, Character


def awaited_from(seats: Iterable[Seat]) -> list[tuple[Seat, Awaiting]]:
    """Oldest first, in one query. A character with no seat is the GM's."""
    by_id = {seat.pk: seat for seat in seats}
    campaign = OuterRef("encounter__campaign_id")
    player = Character.objects.filter(campaign_id=campaign, key=OuterRef("who")).values("seat_id")
    gm = Seat.objects.filter(campaign_id=campaign, role=Seat.Role.GM).values("pk")
    waits = Awaiting.objects.filter(encounter__campaign_id__in={seat.campaign_id for seat in by_id.values()})
    held = waits.annotate(
        holder=Coalesce(Subquery(player[:1]), Subquery(gm[:1]), output_field=BigIntegerField())
    )
    return [(by_id[wait.holder], wait) for wait in held if wait.holder in by_id]


def card_path(seat: Seat, wait: Awaiting) -> str:
    return reverse("table", args=[seat.campaign.key]) + (f"#{wait.anchor}" if wait.anchor else "")


def how_long(span: timedelta) -> str:
    for unit, seconds in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if (count := int(span.total_seconds() // seconds)) > 0:
            return f"{count} {unit}{'s' if count > 1 else ''}"
    return "under a minute"
