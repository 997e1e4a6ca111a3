"""A campaign file is refused, or its table and its old fights can be shown."""

import json
from contextlib import suppress
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED

from hypothesis import event

from accounts.models import Campaign
from combat.services.core.errors import Malformed
from combat.transfer.campaign_file.limited_zip import LimitedZip
from tests.support.fuzzing import random_examples, rolled_back
from tests.transfer.test_campaign_file import JOURNAL, send, zipped

from .mutations import spoiled_bytes, spoiled_json, spoiled_zip
from .pages import answered


def spoiled_archive(chance, data):
    def spoil(part):
        lines = [part] if wanted == "campaign.json" else part.splitlines()
        at = chance.choice([-1, chance.randrange(len(lines))])
        lines[at] = spoiled_json(chance, json.loads(lines[at]))
        return b"\n".join(lines)

    wanted = chance.choice([*["campaign.json"] * 4, *[JOURNAL] * 5, "1/writing"])
    return spoiled_zip(chance, data, spoil, wanted)


@random_examples(200)
def test_a_damaged_zip_gives_what_was_put_in_or_is_refused(chance):
    parts = {"campaign.json": b"{}", JOURNAL: b"{}\n" * 50}
    with suppress(Malformed):
        archive = LimitedZip(
            BytesIO(spoiled_bytes(chance, zipped(parts, chance.choice([ZIP_STORED, ZIP_DEFLATED]))))
        )
        assert archive.read("campaign.json") == b"{}"
        assert b"".join(line for _, line in archive.lines(JOURNAL)) == parts[JOURNAL]


@random_examples(6)
def test_a_campaign_file_is_refused_or_its_pages_open(fight, archives, chance):
    with rolled_back(chance):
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
