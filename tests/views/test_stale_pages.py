"""A save from a page that has been open a while keeps what was saved meanwhile, or shows the conflict."""

from random import Random

import pytest

from accounts.models import Campaign
from combat.encounters.bestiary import bestiary_entries
from combat.models import Character, HouseRules
from tests.support.forms import form_with
from tests.support.preparation import NewCampaign, page_text
from tests.support.sheets import Editor
from tests.support.tables import ford, warehouse

pytestmark = pytest.mark.django_db


def sheet_of(seat_client, name):
    return Editor(seat_client, f"characters/{seat_client.game.ids[name]}/")


def test_two_people_edit_different_parts_of_one_sheet():
    game = warehouse()
    slow = sheet_of(game.osseur, "Osseur")
    sheet_of(game.gm, "Osseur").press("add:weapons").save({"dr": "7", "weapons.1.name": "Dagger"})
    slow.press("add:weapons").save({"hp": "210", "weapons.0.dice": "3d6", "weapons.1.name": "Club"})
    sheet = game["Osseur"].sheet
    assert (sheet.dr, sheet.hp, sheet.weapons[0].dice) == (7, 210, "3d6")
    assert [each.name for each in sheet.weapons[1:]] == ["Club", "Dagger"]


def test_a_conflict_on_a_sheet_shows_both_values_and_asks_once():
    game = warehouse()
    slow = sheet_of(game.osseur, "Osseur")
    sheet_of(game.gm, "Osseur").save({"dr": "7", "speed": "40", "weapons.0.dice": "1d4"})
    page = slow.refusal({"dr": "3", "weapons.0.dice": "3d6"})
    assert "DR: Someone else changed this to “7”" in page
    assert "(changed Dice to “1d4”)" in page
    assert (slow.values["dr"], slow.values["speed"], game["Osseur"].sheet.dr) == ("3", "40", 7)
    slow.save()
    assert (game["Osseur"].sheet.dr, game["Osseur"].sheet.speed) == (3, 40)


@pytest.mark.parametrize("path", ["characters", "bestiary", "rulebook/condition"])
def test_a_sheet_that_was_deleted_meanwhile_can_be_saved_anew(path):
    game = warehouse()
    Editor(game.gm, f"{path}/new/").save({"name": "Wren"})
    rows = {"characters": Character.objects, "bestiary": bestiary_entries(game.gm.user, "cerberus")}.get(
        path, game.campaign.rulebook
    )
    made = rows.get(name="Wren")
    editor = Editor(game.gm, f"{path}/{getattr(made, 'key', made.pk)}/")
    made.delete()
    assert "Someone else deleted this" in editor.refusal({"name": "Wren II"})
    editor.url = f"{game.url}{path}/new/"
    assert f'action="{editor.url}"' in editor.response.text
    editor.save()
    assert rows.filter(name="Wren II").count() == 1


def test_a_stale_encounter_page_undoes_no_secret_and_shows_a_conflict():
    game = NewCampaign()
    game.add()
    stale = game.form
    game.press(
        "save", {"Guard": {"hidden": "on", "mask": "A shape"}, "Séra": {"present": None}}, title="Theirs"
    )
    response = game.press("start", {"Guard": {"shows": "none"}}, form=stale, title="Mine")
    assert "Someone else changed this to “Theirs”" in page_text(response)
    assert (game.prepared.title, game.table.current) == ("Theirs", None)
    game.gm.client.post(game.page, form_with(response, "title") | {"do": "start"})
    guard = game["Guard"]
    assert (game.prepared.title, game.roster) == ("Mine", ["Osseur", "A shape"])
    assert (guard.hidden, guard.mask, guard.shows) == (True, "A shape", "none")


def test_a_change_to_a_foe_that_was_renamed_meanwhile_is_named():
    game = NewCampaign()
    game.add()
    stale = game.form
    game.press("save", {"Guard": {"name": "Captain"}})
    response = game.press("start", {"Guard": {"mask": "A shape"}}, form=stale)
    assert "renamed or removed what you changed to “A shape”" in page_text(response)
    assert game.table.current is None


def test_export_and_links_save_the_encounter_first():
    game = NewCampaign()
    assert "data-follow" in game.gm.client.get(game.press("export", title="Typed").url).text
    assert game.prepared.title == "Typed"
    assert game.press(f"leave:{game.url}bestiary/", title="Again").url == f"{game.url}bestiary/"
    assert (game.prepared.title, game.press("leave://example.org/").url) == ("Again", game.page)


def test_an_npc_that_is_typed_but_not_added_outlasts_a_save():
    game = NewCampaign("ford")
    after = form_with(game.gm.client.get(game.press("save", name="Boar", level=5).url), "title")
    assert (after["name"], after["level"]) == ("Boar", "5")
    assert "Boar" not in game.press("add", name="Boar").url


def test_house_rules_the_name_and_the_players_are_merged_too():
    game = warehouse()
    gm, rules, group = game.gm.client, f"{game.url}house-rules/", f"{game.url}campaign/"
    first, second = game.table.ruleset.house_rules[:2]
    stale = form_with(gm.get(rules), "base")
    for rule in (first, second):
        gm.post(rules, stale | {rule.name: str(rule.choices[1][0])})
    chosen = HouseRules.objects.get().chosen
    assert (chosen[first.name], chosen[second.name]) == (first.choices[1][0], second.choices[1][0])

    stale = form_with(gm.get(group), "name") | {"do": "rename"}
    gm.post(group, stale | {"name": "Theirs"})
    assert "changed this to “Theirs”" in page_text(gm.post(group, stale | {"name": "Mine"}))
    assert Campaign.objects.get().name == "Theirs"

    sera = f"player-{game.ids['Séra']}"
    stale = form_with(gm.get(group), sera) | {"do": "assign"}
    gm.post(group, stale | {sera: game.osseur.seat.pk})
    assert "changed this to “Player of Os”" in page_text(gm.post(group, stale | {sera: ""}))


@pytest.mark.parametrize("page", ["sheet", "encounter"])
def test_no_change_is_lost_unasked_in_any_order_of_opening_and_saving(page):
    """Three tabs open, type and save at random. What is stored is always each box's last accepted change."""
    if page == "sheet":
        game = ford()
        url, boxes = (
            f"{game.url}characters/{game.ids['Tam']}/",
            ["pools.might", "pools.speed", "attacks.0.damage"],
        )
    else:
        game = NewCampaign()
        game.add()
        url, boxes = game.page, ["title", f"mask-{game.form.rows['Guard']}"]
    chance, client, conflicts = Random(4), game.gm.client, 0

    def opened():
        values = form_with(client.get(url), "base")
        return values, {box: values[box] for box in boxes}

    tabs = [opened() for _ in range(3)]
    expected = dict(tabs[0][1])
    for number in range(20, 32):
        tab, box = chance.randrange(3), chance.choice(boxes)
        values, seen = tabs[tab]
        response = client.post(url, values | {box: str(number), "do": "save"})
        assert (response.status_code == 200) == (seen[box] != expected[box])
        if response.status_code == 200:
            conflicts += 1
            assert f"“{expected[box]}”" in page_text(response)
            assert client.post(url, form_with(response, "base") | {"do": "save"}).status_code == 302
        expected[box] = str(number)
        tabs[tab] = opened()
        assert tabs[tab][1] == expected
    assert 0 < conflicts < 12
