"""A GM's bestiary, which starts with the foes in `foes/`."""

import json
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from combat.models import Beast, Stocked
from combat.models.library import searchable

_FOES = Path(__file__).parent / "foes"


def beasts_of(user: User, ruleset_name: str) -> QuerySet[Beast]:
    with transaction.atomic():
        _, first_time = Stocked.objects.get_or_create(owner=user, ruleset=ruleset_name)
        if first_time:
            for sheet in json.loads((_FOES / f"{ruleset_name}.json").read_text("utf-8")):
                Beast.objects.create(owner=user, ruleset=ruleset_name, name=sheet["name"], sheet=sheet)
    return Beast.objects.filter(owner=user, ruleset=ruleset_name)


def matching(beasts: QuerySet[Beast], search: str) -> QuerySet[Beast]:
    """Those whose names hold every word, in any order."""
    for word in set(searchable(search).split()):
        beasts = beasts.filter(search_name__contains=word)
    return beasts
