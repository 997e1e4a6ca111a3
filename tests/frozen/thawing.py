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
from combat.ops.backups.databases import scratch_database
from tests.support.tables import Game, SeatClient

FROZEN = Path(__file__).parent / "0.1"
SITE = json.loads((FROZEN / "site.json").read_text())


@contextmanager
def thawed(folder, frozen=FROZEN):
    """Not yet migrated."""
    file = folder / "ticktable.sqlite3"
    file.write_bytes(lzma.decompress((frozen / "ticktable.sqlite3.xz").read_bytes()))
    with scratch_database(file):
        # However many years have passed.
        Session.objects.update(expire_date=timezone.now() + timedelta(days=1))
        yield file


def resumed(campaign, seats):
    """`seats` gives each seat_client's seat and session key."""
    game = object.__new__(Game)
    game.campaign, game.url = campaign, f"/t/{campaign.key}/"
    for name, (seat, session) in seats.items():
        seat_client = object.__new__(SeatClient)
        seat_client.game, seat_client.seat, seat_client.client = game, Seat.objects.get(pk=seat), Client()
        seat_client.client.cookies[settings.SESSION_COOKIE_NAME] = session
        setattr(game, name, seat_client)
    return game


def frozen_game(name, site=SITE):
    table = site["tables"][name]
    return resumed(Campaign.objects.get(key=table["key"]), table["seats"])
