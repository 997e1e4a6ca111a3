"""What fuzzing has found, each as a plain example."""

import json
import re
from io import BytesIO

import pytest

from accounts.models import Campaign, User
from combat.services.core.errors import Malformed
from combat.transfer.campaign_file.limited_zip import LimitedZip, refuse_nul
from tests.support.tables import text_of
from tests.transfer.test_campaign_file import JOURNAL, parts_of, send, zipped

from .pages import import_file

cerberus = pytest.mark.parametrize("fight", ["cerberus"], indirect=True)


@cerberus
def test_a_repeated_field_is_named_without_its_lone_surrogate(fight):
    response = import_file(fight, rb'{"ruleset": "cerberus", "a\ud800": 1, "a\ud800": 2}')
    assert "the field “a” is given twice" in text_of(response.text)


def test_a_zip_whose_part_lies_before_its_start_is_damaged():
    data = bytearray(zipped({"campaign.json": b"{}"}))
    data[-6:-2] = b"\xff" * 4
    with pytest.raises(Malformed, match="is damaged"):
        LimitedZip(BytesIO(data)).read("campaign.json")


@cerberus
@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [
        (rb'"id":"\w+"', b'"id":"nobody"', "encounter 1 contradicts itself"),
        (rb'"hp":\d+', b'"hp":1' + b"0" * 400, "encounter 1 contradicts itself"),
        (rb'"side":"', rb'"side":"\\u0000', "line 1: it has a NUL character"),
    ],
    ids=["a stranger", "a vast number", "NUL in a state"],
)
def test_an_older_fight_of_a_campaign_file_is_checked_too(fight, archives, old, new, refusal):
    parts, before = parts_of(archives[1]), (Campaign.objects.count(), User.objects.count())
    response = send(fight.gm, zipped(parts | {JOURNAL: re.sub(old, new, parts[JOURNAL])}))
    assert refusal in text_of(response.text)
    assert (Campaign.objects.count(), User.objects.count()) == before


def test_text_that_only_spells_out_a_nul_is_kept():
    assert json.loads(refuse_nul(rb'"\\u0000"')) == r"\u0000"
    with pytest.raises(Malformed, match="NUL"):
        refuse_nul(rb'"\\\u0000"')
