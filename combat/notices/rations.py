"""Limits on the messages that a button can send. They are in the database, so they hold across processes."""

import hashlib
from collections.abc import Mapping
from datetime import timedelta

from django.utils import timezone

from combat.models import Tally


def take(limits: Mapping[str, int], period: timedelta) -> bool:
    """Use one of each ration, or none if any is spent. Writing before counting makes a burst gain nothing."""
    now = timezone.now()
    most = {hashlib.sha256(name.encode()).hexdigest(): limit for name, limit in limits.items()}
    mine = Tally.objects.bulk_create(Tally(digest=digest, expires=now + period) for digest in most)
    live = Tally.objects.filter(expires__gt=now)
    if all(live.filter(digest=digest).count() <= limit for digest, limit in most.items()):
        return True
    Tally.objects.filter(pk__in=[each.pk for each in mine]).delete()
    return False
