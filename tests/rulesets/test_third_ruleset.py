"""What a ruleset gets with no code of its own, shown with the tutorial's."""

import re
from datetime import timedelta
from pathlib import Path
from threading import Event

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from accounts.models import Campaign
from combat.live import timers
from combat.models import Awaiting
from combat.models.table import Table
from combat.rulesets import registry
from combat.services.rulesets import RULESETS
from tests.support.import_page import preview
from tests.support.servers import ROOT
from tests.support.tables import Game, text_of

FOLDER = Path(__file__).parent / "skirmish"
FILES = [FOLDER / name for name in ("state.py", "ruleset.py", "web.py", "templates/skirmish/prompt.html")]
SCENE = {
    "format": 1,
    "ruleset": "skirmish",
    "title": "The bridge",
    "combatants": [
        {"name": "Ann", "hp": 20, "defence": 21, "damage": 4},
        {"name": "Bo", "hp": 15, "defence": 1, "damage": 3},
        {"name": "Troll", "hp": 731, "defence": 2, "damage": 5, "npc": True},
        {"name": "Lurker", "hp": 9, "defence": 1, "damage": 2, "npc": True, "hidden": True},
    ],
}


@pytest.fixture
def game(db, settings):
    jinja, *others = settings.TEMPLATES
    settings.TEMPLATES = [{**jinja, "DIRS": [*jinja["DIRS"], FOLDER / "templates"]}, *others]
    registry.register("tests.rulesets.skirmish.web.SkirmishWeb")
    try:
        game = Game(SCENE)
        game.ann, game.bo = game.player("Ann"), game.player("Bo")
        yield game
    finally:
        del RULESETS["skirmish"], registry.WEB_RULESETS["skirmish"]


def strike(game):
    game.ann.do("attack", who="Ann", target="Troll", round=1)
    assert game["Troll"].hp == 727


def fight_url(game):
    return f"{game.url}fights/{game.table.current.encounter.key}/"


def test_a_seat_acts_only_for_its_own_character_and_only_the_gm_adjusts(game):
    assert "Attack Troll" in game.ann.text
    assert "Attack" not in game.spectator.text
    assert game.bo.refusal("attack", who="Ann", target="Troll", round=1) == "That isn't your character."
    assert game.ann.refusal("hide", who="Troll", on=1) == "Only the GM can do that."
    strike(game)
    assert "Ann hits Troll for 4." in game.bo.text
    assert game.ann.refusal("pass", who="Ann", round=1) == "Ann can't act now."
    game.bo.do("pass", who="Bo", round=1)
    game.gm.do("attack", who="Troll", target="Ann", round=1)
    assert "Troll misses Ann. " in game.ann.text
    assert game.state.round == 2


def test_the_hidden_are_never_sent_and_cannot_be_attacked(game):
    game.gm.do("number", who="Lurker", number="hp", value="-1")
    assert "Lurker" in game.gm.text
    assert not re.search(f"Lurker|{game.ids['Lurker']}", game.ann.html)
    refusal = game.ann.refusal("attack", who="Ann", target="Lurker", round=1)
    assert refusal == game.ann.refusal("attack", who="Ann", target="nobody", round=1)
    game.gm.do("hide", who="Lurker")
    assert "The GM reveals Lurker." in game.ann.text
    assert game["Lurker"].hp == 8


def test_a_mask_renames_past_lines_too(game):
    strike(game)
    game.gm.do("mask", who="Troll", mask="A shape")
    assert "Ann hits A shape for 4." in game.bo.text
    assert "Troll" not in game.bo.html
    assert "Ann hits Troll for 4." in game.gm.text


def test_secret_numbers_are_never_sent(game):
    assert "731/731" in game.ann.text
    game.gm.do("secrecy", who="Troll", shows="band")
    game.gm.do("number", who="Troll", number="hp", value="300")
    game.gm.do("attack", who="Troll", target="Bo", round=1)
    assert "badly hurt" in game.ann.text
    assert "Troll: secret" in game.ann.text
    assert not re.search(r"\b(731|300)\b", game.ann.html)
    assert "300/731" in game.gm.text


def test_undo_and_redo(game):
    strike(game)
    game.gm.undo()
    assert game["Troll"].hp == 731
    game.gm.redo()
    assert game["Troll"].hp == 727


def test_changing_a_die_plays_the_rest_again(game):
    strike(game)
    game.bo.do("attack", who="Bo", target="Troll", round=1)
    assert "Ann misses Troll." in game.gm.change("Ann hits Troll", "Ann's d20", "1")
    assert game["Troll"].hp == 728


def test_a_player_whose_time_runs_out_passes(game):
    game.gm.do("timers", declaring=30, declaring_unit="seconds", answering_unit="seconds")
    assert Awaiting.objects.exclude(deadline=None).update(deadline=timezone.now() - timedelta(seconds=1)) == 2
    timers.fire_due(Event())
    assert "Time runs out for Ann. Ann passes." in game.bo.text
    assert [each.name for each in game.state.to_act] == ["Troll"]


def test_the_gm_reinforces_removes_pauses_and_ends(game):
    game.gm.do("mask", who="Troll", mask="A shape")
    game.gm.do("reinforce", model="Troll")
    assert "The GM brings in A shape 2." in game.ann.text
    assert "Remove from the fight" in text_of(game.gm.do("dashboard", on=1, who="Troll 2").html)
    game.gm.do("dismiss", who="Troll 2")
    assert game.gm.refusal("real_dice", who="Ann", on=1).startswith("The table knows no")
    game.gm.do("pause", on=1)
    assert game.ann.refusal("pass", who="Ann", round=1) == "The GM has paused the game."
    game.gm.do("end")
    assert "Still standing: Ann, Bo, A shape " in game.ann.text


def test_relive_and_the_exported_chronicle_keep_the_secrets(game):
    strike(game)
    steps = [game.bo.client.get(f"{fight_url(game)}relive/?step={step}").text for step in (1, 2)]
    assert "731/731" in text_of(steps[0])
    assert "727/731" in text_of(steps[1])
    exported = game.bo.client.get(f"{fight_url(game)}export?as=md").getvalue().decode()
    assert "Ann hits Troll for 4." in exported
    assert "Lurker" not in exported + "".join(steps)


def test_the_campaign_file_brings_the_fight_back(game):
    strike(game)
    game.gm.do("reinforce", model="Troll")
    file = SimpleUploadedFile("bridge.zip", game.gm.client.get(f"{game.url}export").getvalue())
    assert game.gm.client.post("/import/", {"archive": file}).status_code == 302
    copy = Campaign.objects.exclude(pk=game.campaign.pk).get()
    assert Table.load(copy.pk).current.state == game.state


def test_a_scene_file_is_imported_and_no_roster_is_offered(game):
    assert "Hp 731 · Defence 2 · Damage 5" in preview(game, SCENE)
    game.play(SCENE | {"title": "The bridge again"})
    assert game.table.current.encounter.title == "The bridge again"
    assert "roster.csv" not in game.gm.client.get(f"{game.url}import/").text
    assert game.gm.client.get(f"{game.url}roster.csv").status_code == 404


def test_sheets_are_edited_and_an_encounter_is_prepared_and_started(game):
    client, numbers = game.gm.client, {"hp": "30", "defence": "12", "damage": "6"}
    assert client.post(f"{game.url}bestiary/new/", {"name": "Ogre", **numbers}).status_code == 302
    assert (
        client.post(f"{game.url}characters/{game.ids['Ann']}/", {"name": "Ann", **numbers}).status_code == 302
    )
    assert game["Ann"].sheet.defence == 12
    page = client.post(f"{game.url}encounters/", {"do": "new"}).url
    add = re.search(r'value="(add:[\w-]+)"', client.get(page).text)[1]
    form = {"title": "The cave", f"present-{game.ids['Ann']}": "on"}
    client.post(page, {**form, "do": add})
    prepared = game.campaign.preparations.get().key
    client.post(
        f"{game.url}encounters/", {"do": f"start:{prepared}", "replaces": game.table.current.encounter.key}
    )
    assert "Attack Ogre" in game.ann.text


def test_no_page_links_to_what_the_ruleset_lacks(game):
    strike(game)
    client = game.gm.client
    prepared = client.post(f"{game.url}encounters/", {"do": "new"}).url
    assert not re.search("Add a blank map|Test it", client.get(prepared).text)
    game.gm.do("end")
    found, waiting = {"/"}, ["/"]
    for path in waiting:
        response = client.get(path, follow=True)
        assert response.status_code == 200, path
        page = response.getvalue().decode() if "html" in response["Content-Type"] else ""
        assert not re.search("/demo/skirmish|skirmish.css", page)
        links = set(re.findall(r'href="(/(?:t/|docs/skirmish|example/skirmish)[^"#]*)', page)) - found
        found |= links
        waiting += links
    assert {prepared, f"{fight_url(game)}relive/", f"{game.url}house-rules/"} <= found
    for path in (f"{prepared}test/", f"{prepared}map/", "/example/skirmish/"):
        assert client.get(path).status_code == 404, path


def test_it_is_short_and_the_tutorial_shows_all_of_it():
    tutorial = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    sources = [file.read_text("utf-8") for file in FILES]
    assert re.findall(r"```(?:python|jinja)\n(.*?)```", tutorial, re.DOTALL) == sources
    assert len("".join(sources).splitlines()) < 300
