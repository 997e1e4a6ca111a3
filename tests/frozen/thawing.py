"""A copy of the frozen site as this thread's database, and its people with the cookies that they had."""

import json
import lzma
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from accounts.models import Campaign, Seat
from combat.ops.backups.databases import standing_in
from tests.support.tables import Game, Sitter

FROZEN = Path(__file__).parent / "0.1"
SITE = json.loads((FROZEN / "site.json").read_text())


@contextmanager
def thawed(folder, frozen=FROZEN):
    """Not yet migrated."""
    file = folder / "ticktable.sqlite3"
    file.write_bytes(lzma.decompress((frozen / "ticktable.sqlite3.xz").read_bytes()))
    with standing_in(file):
        # However many years have passed.
        Session.objects.update(expire_date=timezone.now() + timedelta(days=1))
        yield file


def resumed(campaign, seats):
    """`seats` gives each sitter's seat and session key."""
    game = object.__new__(Game)
    game.campaign, game.url = campaign, f"/t/{campaign.key}/"
    for name, (seat, session) in seats.items():
        sitter = object.__new__(Sitter)
        sitter.game, sitter.seat, sitter.client = game, Seat.objects.get(pk=seat), Client()
        sitter.client.cookies[settings.SESSION_COOKIE_NAME] = session
        setattr(game, name, sitter)
    return game


def frozen_game(name, site=SITE):
    table = site["tables"][name]
    return resumed(Campaign.objects.get(key=table["key"]), table["seats"])
