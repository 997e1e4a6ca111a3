"""A campaign file is refused, or its table and its old fights can be shown."""

import json

import pytest
from hypothesis import event

from accounts.models import Campaign
from tests.views.test_archive import JOURNAL, exported, send

from .mutations import spoiled_bytes, spoiled_json, spoiled_zip
from .pages import answered
from .running import by_chance, undone


@pytest.fixture
def archives(fight, prepared):
    """With the fight running, and with it behind another."""
    running = exported(fight)
    start = {"do": f"start:{prepared.key}", "replaces": fight.table.running.encounter.key}
    assert fight.gm.client.post(f"{fight.url}encounters/", start).url == fight.url
    return running, exported(fight)


def spoiled_archive(chance, data):
    def spoil(part):
        lines = [part] if wanted == "campaign.json" else part.splitlines()
        at = chance.choice([-1, chance.randrange(len(lines))])
        lines[at] = spoiled_json(chance, json.loads(lines[at]))
        return b"\n".join(lines)

    wanted = chance.choice([*["campaign.json"] * 4, *[JOURNAL] * 5, "1/writing", ""])
    return spoiled_zip(chance, data, spoil, wanted) if wanted else spoiled_bytes(chance, data)


@by_chance(8)
def test_a_campaign_file_is_refused_or_its_pages_open(fight, archives, chance):
    with undone(chance):
        response = send(fight.gm, spoiled_archive(chance, chance.choice(archives)))
        event(f"status {response.status_code}")
        if response.status_code != 302:
            assert "Nothing was imported" in response.text
            return
        campaign = Campaign.objects.latest("id")
        old = f"fights/{campaign.encounters.earliest('id').key}/"
        pages = ["export", "characters/", old, f"{old}export", f"{old}relive/?step={chance.randint(1, 4)}"]
        for page in [*pages, *(f"encounters/{each.key}/" for each in campaign.preparations.all())]:
            answered(fight.gm.client.get(f"/t/{campaign.key}/{page}"))
