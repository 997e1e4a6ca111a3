"""Fills a running site's database with tables. It has a process of its own, with that site's settings."""

import json
import subprocess
import sys

import django

from tests.support.servers import ROOT, site_environment

PLAYERS = 4


def seed(site_variables, scenes, entries=0):
    """A table for each scene, with a GM, a player for each of the first four combatants, and a spectator."""
    done = subprocess.run(
        [sys.executable, "-m", __name__],
        input=json.dumps([scenes, entries]),
        env=site_environment(**site_variables),
        cwd=ROOT,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


def _table(scene, entries):
    from django.conf import settings
    from django.test import Client

    from accounts.models import Campaign, Seat, User, new_key
    from combat.live import journal
    from combat.live.commands import SeatRef, carry_out
    from combat.models.table import Table

    campaign, cookies = Campaign.objects.create(name="A benchmark", ruleset=scene["ruleset"]), {}

    def sit(name, role):
        user, client = User.objects.create_guest(name), Client()
        client.force_login(user)
        cookies[name] = f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}"
        return Seat.objects.create(campaign=campaign, user=user, role=role, name=name)

    gm = sit("GM", "gm")
    sit("Spectator", "spectator")
    journal.begin(Table.load(campaign.pk), gm, json.dumps(scene).encode(), secret=False)
    table = Table.load(campaign.pk)
    for character in table.characters[:PLAYERS]:
        character.seat = sit(character.name, "player")
        character.save(update_fields=["seat"])
    fight, last = table.current.encounter.key, table.characters[-1]
    # Wounds and their healing, so that the fight still starts as its scene does.
    for number in range(entries):
        press = {
            "op": "hp",
            "id": new_key(),
            "fight": fight,
            "who": last.key,
            "hp": "+1" if number % 2 else "-1",
        }
        assert carry_out(SeatRef.of(gm), press).ok
    ids = {each.name: each.key for each in table.characters}
    return {"path": f"/t/{campaign.key}/", "fight": fight, "ids": ids, "cookies": cookies}


if __name__ == "__main__":
    django.setup()
    from django.db import transaction

    scenes, entries = json.load(sys.stdin)
    tables = []
    for scene in scenes:
        with transaction.atomic():
            tables.append(_table(scene, entries))
    json.dump(tables, sys.stdout)
