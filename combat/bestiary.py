"""A GM's bestiary, which starts with the foes in `foes/`."""

import json
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from combat.models import Beast, Stocked

_FOES = Path(__file__).parent / "foes"


def beasts_of(user: User, ruleset_name: str) -> QuerySet[Beast]:
    with transaction.atomic():
        _, first_time = Stocked.objects.get_or_create(owner=user, ruleset=ruleset_name)
        if first_time:
            for sheet in json.loads((_FOES / f"{ruleset_name}.json").read_text("utf-8")):
                Beast.objects.create(owner=user, ruleset=ruleset_name, name=sheet["name"], sheet=sheet)
    return Beast.objects.filter(owner=user, ruleset=ruleset_name)
