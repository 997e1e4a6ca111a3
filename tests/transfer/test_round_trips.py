"""Every export imports again, whole."""

import json
from io import BytesIO
from random import Random
from zipfile import ZipFile

import pytest

from accounts.users import allow_campaigns
from combat.live import journal
from combat.models import BestiaryEntry, Character, Entry, Preparation, RulebookEntry
from combat.models.table import Table
from combat.services.rulesets import RULESETS
from combat.transfer.formats import detection
from combat.transfer.formats.combatants import read_alone
from combat.transfer.formats.rosters import writer
from tests.support.import_page import empty_campaign, fetch, import_file
from tests.support.sample_files import inspect
from tests.support.tables import scene_file
from tests.transfer.test_campaign_file import exported, moved, parts_of

from .random_sheets import Maker

by_ruleset = pytest.mark.parametrize("ruleset", ["cerberus", "cypher"])


def stored():
    """All that a campaign's characters, rulebook, encounters and journal hold, but their ids."""
    return [
        list(Character.objects.values("key", "name", "npc", "sheet", "carried")),
        list(RulebookEntry.objects.values("kind", "name", "data")),
        list(Preparation.objects.values("title", "map", "cast", "house_rules", "open_numbers")),
        [(each.kind, each.created, bytes(each.state)) for each in Entry.objects.order_by("id")],
    ]


def sheets(game):
    ruleset = RULESETS[game.campaign.ruleset]
    return [ruleset.read_sheet(each.sheet, []) for each in game.campaign.characters.all()]


@by_ruleset
def test_a_roster(ruleset):
    for seed in range(150):
        combatants = Maker(Random(seed)).combatants(ruleset)
        (file,) = writer.write_rosters(ruleset, combatants)
        read = detection.read_file(file)
        assert read.validated == [read_alone(ruleset, each).combatants[0] for each in combatants], seed
        assert (read.guessed, read.left_out) == ([], []), seed


def test_a_sheet_too_long_for_one_cell():
    abilities = [{"name": f"Power {number}", "text": '"é"' * 666} for number in range(100)]
    pc = scene_file("ford")["combatants"][0] | {"abilities": abilities}
    (file,) = writer.write_rosters("cypher", [pc])
    assert detection.read_file(file).validated[0].sheet == read_alone("cypher", pc).combatants[0].sheet


def test_a_bestiary_past_a_rosters_limit_comes_as_several_files(db, monkeypatch):
    monkeypatch.setattr(writer, "MOST_ROWS", 3)
    game = empty_campaign("cypher")
    with ZipFile(BytesIO(fetch(game, "roster.csv?bestiary").content)) as archive:
        parts = [inspect(archive.read(name))["combatants"] for name in archive.namelist()]
    assert max(map(len, parts)) <= 3
    assert [each["name"] for part in parts for each in part] == [
        each.name for each in BestiaryEntry.objects.all()
    ]


@by_ruleset
@pytest.mark.parametrize("seed", range(4))
def test_an_encounter_its_roster_and_a_character(db, ruleset, seed):
    scene, first, second = (
        Maker(Random(seed)).scene(ruleset),
        empty_campaign(ruleset),
        empty_campaign(ruleset),
    )
    file = fetch(first, import_file(first, scene) + "export").content
    given, read = inspect(scene), inspect(file)
    for each in given["combatants"] if "map" not in scene else ():
        each["at"] = None
    assert [read[part] for part in ("title", "map", "combatants")] == [
        given[part] for part in ("title", "map", "combatants")
    ]
    assert json.loads(fetch(second, import_file(second, file) + "export").content) == json.loads(file)
    roster, before = fetch(first, "roster.csv").content, sheets(first)
    characters = [
        fetch(first, f"characters/{each.key}/export").content for each in first.campaign.characters.all()
    ]
    # Into a campaign that lacks the PCs, and then over them.
    for exports in ([roster], characters):
        second.campaign.characters.all().delete()
        for each in exports * 2:
            import_file(second, each)
        assert (sheets(second), fetch(second, "roster.csv").content) == (before, roster)


def test_an_encounter_with_open_numbers_keeps_them(db):
    game = empty_campaign("cypher")
    page = import_file(game, scene_file("ford"))
    Preparation.objects.update(open_numbers=True)
    combatants = inspect(fetch(game, page + "export").content)["combatants"]
    assert {each["shows"] for each in combatants if each["kind"] == "npc"} == {"open"}


@by_ruleset
@pytest.mark.parametrize("seed", range(3))
def test_a_campaign(db, ruleset, seed):
    maker, game = Maker(Random(seed)), empty_campaign(ruleset)
    allow_campaigns(game.gm.user)
    for _ in range(2):
        scene = fetch(game, import_file(game, maker.scene(ruleset)) + "export").content
        journal.begin(Table.load(game.campaign.pk), game.gm.seat, scene, secret=True)
    before, file = stored(), parts_of(exported(game))
    copy = moved(game)
    assert (stored(), parts_of(exported(copy))) == (before, file)
