"""The bestiary's list and editor."""

import pytest

from combat.encounters.bestiary import bestiary_entries
from combat.models import BestiaryEntry
from tests.support.sheets import Editor, read, send
from tests.support.tables import SeatClient, ford, warehouse

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("start", [warehouse, ford])
def test_every_starting_foe_passes_through_the_editor_unchanged(start):
    game = start()
    beasts = bestiary_entries(game.gm.user, game.campaign.ruleset)
    checked = game.table.ruleset.read_sheet
    before = {each.key: checked(each.sheet, []) for each in beasts}
    for key in before:
        Editor(game.gm, f"bestiary/{key}/").save()
    assert len(before) == 12
    assert {each.key: checked(each.sheet, []) for each in beasts.all()} == before


def test_a_cypher_npc_needs_a_name_and_a_level_and_is_found_without_accents():
    game = ford()
    Editor(game.gm, "bestiary/new/").save({"name": "Épée Wraith", "level": "4"})
    made = BestiaryEntry.objects.get(name="Épée Wraith")
    assert made.sheet == {"kind": "npc", "name": "Épée Wraith", "level": 4}
    assert "Health 12 = 3 × 4 (level)" in read(game.gm, f"bestiary/{made.key}/")
    found = read(game.gm, "bestiary/?q=wraith+EPEE")
    assert "Épée Wraith Level 4 · Health 12 · damage 4" in found
    assert "Guard" not in found


def test_copies_are_numbered_and_a_deleted_foe_stays_deleted():
    game = warehouse()
    beasts = bestiary_entries(game.gm.user, "cerberus")
    guard = beasts.get(name="Guard")
    for action in ("duplicate", "duplicate", "delete"):
        send(game.gm, "bestiary/", do=action, which=guard.key)
    names = {each.sheet["name"] for each in beasts.filter(name__startswith="Guard")}
    assert names == {"Guard (copy)", "Guard (copy 2)"}


def test_a_bestiary_is_its_gms_alone():
    game = warehouse()
    guard = bestiary_entries(game.gm.user, "cerberus").get(name="Guard")
    for seat_client in (game.sera, game.spectator):
        for path in ("bestiary/", "bestiary/new/", f"bestiary/{guard.key}/"):
            assert (
                seat_client.client.get(game.url + path).status_code
                == send(seat_client, path).status_code
                == 403
            )
    other = SeatClient(game, "Cora", "gm")
    assert send(other, f"bestiary/{guard.key}/").status_code == 404
    assert b"That foe is gone" in send(other, "bestiary/", do="delete", which=guard.key).content


def test_a_second_foe_of_one_name_is_refused_but_an_older_twin_can_be_edited():
    game = ford()
    Editor(game.gm, "bestiary/new/").save({"name": "Bog Troll"})
    assert "has a foe called Bog Troll already" in Editor(game.gm, "bestiary/new/").refusal(
        {"name": "bog  troll"}
    )
    first = BestiaryEntry.objects.get(name="Bog Troll")
    twin = BestiaryEntry.objects.create(
        owner=first.owner, ruleset="cypher", name=first.name, sheet=first.sheet
    )
    Editor(game.gm, f"bestiary/{twin.key}/").save({"level": "7"})
