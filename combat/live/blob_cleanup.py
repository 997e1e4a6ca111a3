"""Removing the sheets, maps and scene files that only a deleted campaign referred to."""

import re
import zlib
from typing import Any

from django.db import connection, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from accounts.models import Campaign
from combat.models import Blob, Encounter

# Whatever looks like a digest counts as one, which can only keep too much.
_DIGEST = re.compile(rb'"([0-9a-f]{24})"')
_BATCH = 500


def _referred_to(read: dict[int, int]) -> set[str]:
    """Return the digests in all journals. `read` holds how far each is searched, and is updated."""
    digests = set()
    for encounter in Encounter.objects.only("scene", "version"):
        digests.add(encounter.scene_id or "")
        if encounter.version > read.get(encounter.pk, 0):
            entries = encounter.entries.filter(number__gt=read.get(encounter.pk, 0))
            for state in entries.values_list("state", flat=True).iterator(_BATCH):
                digests.update(each.decode() for each in _DIGEST.findall(zlib.decompress(state)))
        read[encounter.pk] = encounter.version
    return digests


def _sweep() -> None:
    """Delete unused blobs. Only what was journalled during the long search is searched under lock."""
    read: dict[int, int] = {}
    digests = set(Blob.objects.values_list("pk", flat=True)) - _referred_to(read)
    with transaction.atomic():
        # On SQLite, any transaction shuts out all other writers.
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(f"LOCK TABLE {Blob._meta.db_table} IN EXCLUSIVE MODE")
        unused = list(digests - _referred_to(read))
        for start in range(0, len(unused), _BATCH):
            Blob.objects.filter(pk__in=unused[start : start + _BATCH]).only("pk").delete()


@receiver(post_delete, sender=Campaign)
def sweep_after_delete(**kwargs: Any) -> None:
    transaction.on_commit(_sweep)
