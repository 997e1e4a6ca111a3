"""Importing over what a campaign has: only what the GM saw and chose is changed."""

import re

import pytest

from combat.live import characters
from combat.models import BestiaryEntry, Character, Preparation, RulebookEntry
from combat.models.table import Table
from tests.support.import_page import confirm, empty_campaign, fetch, import_file, preview
from tests.support.sample_files import actor
from tests.support.tables import ford, scene_file, text_of

pytestmark = pytest.mark.django_db
VEX = "Name,Pools,Edge,Weapon,Weapon 2,XP\nVex,10/10/10,1/2/3,Bow (medium),Knife (light),4"
BRUTE = (
    "Name,Level,Str,Dex,HP,Reserves,Weapon,Damage,Critical,Weapon 2,Damage 2,Board,Spell Limit\n"
    "Brute,3,4,2,60,6/2/1/3,Greataxe,1d12,3,Sling,1d4,4,9"
)


def pc(name):
    return Character.objects.get(name=name)


def carried(name):
    return characters.carried(Table.load(pc(name).campaign_id), pc(name))


def shown(page):
    """The lines of the first combatant's chosen option, without those that it replaces."""
    return re.findall(
        r"<li>(.*?)</li>", re.search(r'class="import-row">.*?<ul>(.*?)</ul>', page, re.DOTALL)[1]
    )


def test_a_cypher_roster_changes_only_what_has_a_heading():
    game = empty_campaign("cypher")
    import_file(game, VEX)
    before = pc("Vex").sheet
    import_file(game, "Name,Might,Speed,Intellect,Might Edge\nVex,13,14,11,2")
    pools, edge = {"might": 13, "speed": 14, "intellect": 11}, {"might": 2, "speed": 2, "intellect": 3}
    assert (pc("Vex").sheet, carried("Vex")) == (before | {"pools": pools, "edge": edge}, {"xp": 4})


def test_a_cerberus_roster_changes_only_what_has_a_heading():
    game = empty_campaign()
    import_file(game, BRUTE)
    before = pc("Brute").sheet
    import_file(game, "Name,HP,Attacks,Weapon,Damage\nBrute,70,9,Greataxe,2d8")
    axe, sling = before["weapons"]
    changed = {
        "hp": 70,
        "reserves": before["reserves"] | {"attacks": 9},
        "weapons": [axe | {"dice": "2d8"}, sling],
    }
    assert pc("Brute").sheet == before | changed
    assert (axe["critical"], before["reserves"]["general"]) == (3, 3)


def test_one_pools_points_leave_the_others_as_they_are():
    game = empty_campaign("cypher")
    import_file(game, actor())
    import_file(game, "Name,Current Might\nWren,5")
    assert (carried("Wren")["current"], carried("Wren")["track"]) == (
        {"might": 5, "speed": 11, "intellect": 10},
        "hale",
    )


@pytest.mark.parametrize("update", ["Name,Might,Might Edge\nTam,20,2", "Name,Speed,XP\ntam,0/15,7"])
def test_the_preview_is_the_saved_sheet(update):
    game = ford()
    import_file(game, "Name,Current Might\nTam,3")
    page = preview(game, update)
    assert "Was: " in page
    confirm(game, page)
    # A row that changes nothing previews the sheet as it is stored.
    stored = preview(game, "Name,Notes\nTam,")
    assert shown(page) == shown(stored)
    assert "Was: " not in stored


def test_a_sheet_that_changes_after_the_preview_is_previewed_again():
    game = empty_campaign("cypher")
    import_file(game, VEX)
    page = preview(game, "Name,Tier\nVex,2")
    Character.objects.update(sheet=pc("Vex").sheet | {"armor": 2})
    page = confirm(game, page).text
    assert ("has changed since the preview" in page, "tier" in pc("Vex").sheet) == (True, False)
    assert confirm(game, page).status_code == 302
    assert (pc("Vex").sheet["tier"], pc("Vex").sheet["armor"]) == (2, 2)


@pytest.mark.parametrize("first", ["end", "dismiss"])
def test_xp_imported_after_a_fight_goes_on_to_the_next(first):
    game = ford()
    game.gm.do(first, who="Tam")
    import_file(game, "Name,XP\nTam,7")
    scene = scene_file("ford")
    for each in scene["combatants"]:
        each.pop("xp", None)
    game.play(scene)
    assert game["Tam"].xp == 7


@pytest.mark.parametrize("first", ["end", "dismiss"])
def test_hp_imported_after_a_fight_is_what_the_pc_carries(game, first):
    game.gm.do(first, who="Osseur")
    import_file(game, "Name,Current HP\nOsseur,17")
    assert carried("Osseur")["current_hp"] == 17


def test_a_name_is_matched_whatever_its_case(game):
    import_file(game, "Name,Level\n SÉRA ,9")
    assert (pc("Séra").sheet["level"], Character.objects.filter(npc=False).count()) == (9, 2)
    for name, hp in (("Bog Troll", 60), ("bog  troll", 70)):
        import_file(game, BRUTE.replace("Brute", name).replace(",60,", f",{hp},"), "bestiary")
    troll = BestiaryEntry.objects.get(name__icontains="bog")
    assert (troll.name, troll.sheet["name"], troll.sheet["hp"]) == ("Bog Troll", "Bog Troll", 70)


@pytest.fixture
def advanced():
    """A campaign that has moved on since its encounter was exported, and the preview of that file."""
    game = empty_campaign()
    file = fetch(
        game, import_file(game, scene_file(conditions=[{"name": "Dazed", "reflex": -2}])) + "export"
    ).content
    import_file(game, "Name,Level\nSéra,9")
    RulebookEntry.objects.update(data={"name": "Dazed", "reflex": -4})
    return game, preview(game, file)


def test_an_encounter_leaves_pcs_and_the_rulebook_as_they_are(advanced):
    game, page = advanced
    assert shown(page)[0].startswith("Level 9")
    assert "Replace the rulebook's Dazed" in text_of(page)
    confirm(game, page)
    assert (pc("Séra").sheet["level"], RulebookEntry.objects.get().data["reflex"]) == (9, -4)
    new, old = Preparation.objects.all()
    assert new.cast == old.cast


def test_the_gm_may_take_an_encounters_pcs_and_conditions(advanced):
    game, page = advanced
    confirm(game, page, "pc,keep,cast,cast", condition="Dazed")
    level = scene_file()["combatants"][0]["level"]
    assert (pc("Séra").sheet["level"], RulebookEntry.objects.get().data["reflex"]) == (level, -2)
