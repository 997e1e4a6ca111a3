"""From a prepared encounter to a scene."""

import json

import pytest

from accounts.models import Campaign
from combat.encounters.scene_builder import build_scene
from combat.models.table import Table
from combat.services.core.errors import Malformed, Refused
from combat.services.rulesets import read_scene
from combat.transfer.scene_import import EncounterImport
from tests.support.tables import scene_file

pytestmark = pytest.mark.django_db


def prepared(name="warehouse", **changes):
    document = scene_file(name, script=[], **changes)
    campaign = Campaign.objects.create(name="Ours", ruleset=document["ruleset"])
    return EncounterImport(campaign, document).save()


def scene(preparation):
    return build_scene(Table.load(preparation.campaign_id), preparation)


def read(document):
    found = read_scene(json.dumps(document).encode())
    assert found.warnings == []
    return found.scene


@pytest.mark.parametrize("name", ["warehouse", "ford"])
def test_a_scene_comes_back_as_it_went_in(name):
    before, after = read(scene_file(name)), read(scene(prepared(name)))
    assert (after.title, after.roles, after.map) == (before.title, before.roles, before.map)
    assert [each.at for each in after.combatants] == [each.at for each in before.combatants]


def test_pcs_are_known_by_name_and_stay_as_they_are():
    first, document = prepared(), scene_file(script=[])
    hp = document["combatants"][0]["hp"]
    document["combatants"][0] |= {"name": "SÉRA", "hp": 777}
    second = EncounterImport(first.campaign, document).save()
    assert sorted(first.campaign.characters.values_list("name", flat=True)) == ["Osseur", "Séra"]
    assert scene(second)["combatants"][0]["hp"] == hp


def test_a_scene_of_another_ruleset_is_refused():
    with pytest.raises(Malformed, match="not Cerberus"):
        EncounterImport(prepared().campaign, scene_file("ford")).save()


def test_the_unplaced_get_free_squares_with_their_sides_apart():
    preparation = prepared()
    preparation.map = {"width": 12, "height": 8, "obstacles": [[3, 4]]}
    for each in preparation.cast:
        each["at"] = None
    combatants = read(scene(preparation)).combatants
    assert {each.at for each in combatants if not each.npc} == {(3, 3), (3, 5)}
    assert {each.at[0] for each in combatants if each.npc} == {9}
    preparation.map = {"width": 1, "height": 2}
    with pytest.raises(Refused, match="no room"):
        scene(preparation)


def test_what_is_carried_is_cut_to_a_maximum_that_has_shrunk():
    preparation = prepared()
    preparation.campaign.characters.update(carried={"current_hp": 99_999})
    first = read(scene(preparation)).combatants[0]
    assert first.current_hp == first.hp
