"""Removing the sheets, maps and scene files that only a deleted campaign referred to."""

import re
import zlib
from functools import partial
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from accounts.models import Campaign
from combat.models import Blob, Encounter

# Whatever looks like a digest counts as one, which can only keep too much.
_DIGEST = re.compile(rb'"([0-9a-f]{24})"')
_BATCH = 500


def _referred_to(encounters: QuerySet[Encounter], read: dict[int, int]) -> set[str]:
    """`read` holds how far each journal has been searched already, and is brought up to date."""
    digests = set()
    for encounter in encounters:
        digests.add(encounter.scene_id or "")
        if encounter.version > read.get(encounter.pk, 0):
            entries = encounter.entries.filter(number__gt=read.get(encounter.pk, 0))
            for state in entries.values_list("state", flat=True).iterator(_BATCH):
                digests.update(each.decode() for each in _DIGEST.findall(zlib.decompress(state)))
        read[encounter.pk] = encounter.version
    return digests


def _sweep(digests: set[str]) -> None:
    """The long search holds up nobody. Only what was journalled during it is searched under lock."""
    read: dict[int, int] = {}
    digests -= _referred_to(Encounter.objects.all(), read)
    with transaction.atomic():
        # On SQLite, any transaction shuts out all other writers.
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(f"LOCK TABLE {Blob._meta.db_table} IN EXCLUSIVE MODE")
        unused = list(digests - _referred_to(Encounter.objects.all(), read))
        for start in range(0, len(unused), _BATCH):
            Blob.objects.filter(pk__in=unused[start : start + _BATCH]).only("pk").delete()


@receiver(pre_delete, sender=Campaign)
def sweep_after(instance: Campaign, **kwargs: Any) -> None:
    if digests := _referred_to(instance.encounters.all(), {}):
        transaction.on_commit(partial(_sweep, digests))
