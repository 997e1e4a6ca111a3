"""Fights that the first release stored keep their secrets too. See `make_secrets.py`."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import Campaign
from tests.secrecy.reading import everything_sent, relived

from .thawing import FROZEN, frozen_game, resumed

SECRETS = FROZEN.with_name("0.1-secrets")
SITE = json.loads((SECRETS / "site.json").read_text())

pytestmark = [
    pytest.mark.usefixtures("frozen_site"),
    pytest.mark.parametrize("frozen_site", [SECRETS], indirect=True, ids=["secrets"]),
]


def migrated(name):
    return frozen_game(name, SITE)


def imported(name):
    """The same GM and spectator, at the campaign that its file makes."""
    old, sessions = migrated(name), SITE["tables"][name]["seats"]
    file = SimpleUploadedFile("campaign.zip", (SECRETS / f"{name}.zip").read_bytes())
    assert old.gm.client.post("/import/", {"archive": file}).status_code == 302
    campaign = Campaign.objects.latest("id")
    campaign.seats.filter(role="spectator").update(user=old.spectator.seat.user)
    roles = ("gm", "spectator")
    return resumed(campaign, {role: (campaign.seats.get(role=role).pk, sessions[role][1]) for role in roles})


@pytest.mark.parametrize("opened", [migrated, imported])
def test_a_stored_cerberus_fight_keeps_its_secrets_and_its_results(opened):
    game = opened("warehouse")
    sent = everything_sent(game.spectator)
    secrets = ("Maelis", "80/80", "poisoned", "to 77", "takes back", "a hunch")
    assert [each for each in secrets if each in sent] == []
    assert "Brant" not in relived(game.spectator)[0]
    assert "The stranger Leave now." in game.spectator.text
    assert "Someone Who goes there?" in game.spectator.text
    assert "The GM reveals Brant." in game.spectator.text
    for words in ("changes Maelis's d20", "A poisoned flask", "takes back", "a hunch: 5"):
        assert words in game.gm.text
    assert (game["Maelis"].hp, game["Brant"].hp) == (57, 77)


@pytest.mark.parametrize("opened", [migrated, imported])
def test_a_stored_cypher_fight_names_a_masked_foe_nowhere(opened):
    game = opened("ford")
    assert "He reels." in game.spectator.text
    assert "Raider 1" not in everything_sent(game.spectator)
    assert "Roll Tam's attack on A shape" in [each.about for each in game.table.current.awaiting]


def test_a_stored_secret_stands_outside_undo():
    game = migrated("warehouse")
    game.gm.undo()
    game.gm.undo()
    assert (game["Maelis"].hp, game["Maelis"].mask, game["Brant"].hidden) == (64, "The stranger", True)
