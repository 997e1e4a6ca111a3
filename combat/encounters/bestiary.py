"""A GM's bestiary, which starts with the foes in `foes/`."""

import json
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import Seat, User
from combat.models import BestiaryEntry, StockedBestiary
from combat.models.library import searchable

_FOES = Path(__file__).parent / "foes"


def load_starting_foes(ruleset_name: str) -> list[dict[str, Any]]:
    sheets: list[dict[str, Any]] = json.loads((_FOES / f"{ruleset_name}.json").read_text("utf-8"))
    return sheets


@receiver(post_save, sender=Seat)
@transaction.atomic
def stock_bestiary(instance: Seat, raw: bool, **kwargs: Any) -> None:
    """Give the starting foes to someone who becomes a GM of this ruleset for the first time."""
    if raw or not instance.is_gm:
        return
    owned: dict[str, Any] = {"owner_id": instance.user_id, "ruleset": instance.campaign.ruleset}
    _, first_time = StockedBestiary.objects.get_or_create(**owned)
    if first_time:
        for sheet in load_starting_foes(instance.campaign.ruleset):
            BestiaryEntry.objects.create(name=sheet["name"], sheet=sheet, **owned)


def bestiary_entries(user: User, ruleset_name: str) -> QuerySet[BestiaryEntry]:
    return BestiaryEntry.objects.filter(owner=user, ruleset=ruleset_name)


def search_entries(beasts: QuerySet[BestiaryEntry], search: str) -> QuerySet[BestiaryEntry]:
    """Those whose names hold every word, in any order."""
    for word in set(searchable(search).split()):
        beasts = beasts.filter(search_name__contains=word)
    return beasts
