"""What the first release stored must open, and play on, in every later one. See `make.py`."""

from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from accounts.models import Campaign
from combat.models import Notes
from tests.support.tables import text_of

from .thawing import FROZEN, SITE, frozen_game, resumed

pytestmark = pytest.mark.usefixtures("frozen_site")


def read(seat_client, path):
    response = seat_client.client.get(f"{seat_client.game.url}{path}")
    assert response.status_code == 200, path
    return text_of(response.text)


def imported(name):
    _, session = SITE["tables"][name]["seats"]["gm"]
    file = SimpleUploadedFile("campaign.zip", (FROZEN / f"{name}.zip").read_bytes())
    assert frozen_game(name).gm.client.post("/import/", {"archive": file}).status_code == 302
    campaign = Campaign.objects.latest("id")
    return resumed(campaign, {"gm": (campaign.seats.get(role="gm").pk, session)})


@pytest.mark.parametrize(
    ("name", "fights", "words"),
    [("warehouse", 3, "Dodged, 30 against 22"), ("drafts", 1, "Maelis"), ("ford", 3, "I wade in.")],
)
def test_every_seat_sees_its_table_and_the_old_fights(name, fights, words):
    game = frozen_game(name)
    keys = list(game.campaign.encounters.order_by("id").values_list("key", flat=True))
    assert len(keys) == fights
    for role in SITE["tables"][name]["seats"]:
        seat_client = getattr(game, role)
        assert "Waiting for" in read(seat_client, "")
        assert words in read(seat_client, f"fights/{keys[0]}/")
        assert words in read(seat_client, f"fights/{keys[0]}/export")
        read(seat_client, f"fights/{keys[0]}/relive/")
    for path in ("characters/", "encounters/", "campaign/"):
        read(game.gm, path)


@pytest.mark.parametrize("opened", [frozen_game, imported])
def test_a_cerberus_tick_goes_on_from_its_question(opened):
    game = opened("warehouse")
    assert (game.state.tick, game["Maelis"].hp) == (1, 80)
    assert "Loose arrows!" in game.gm.text
    game.gm.redo()
    game.gm.answer("dodge")
    assert (game.state.tick, game["Maelis"].hp) == (2, 64)
    game.gm.change("Dodged, 30 against 22", "Maelis's d20 for duel", 8)
    assert game["Maelis"].hp == 57


def test_a_draft_and_a_sealed_plan_are_played():
    game = frozen_game("drafts")
    assert "Move 25 of 30 ft to M4" in game.osseur.text
    assert "to M4" not in game.spectator.text
    game.osseur.do("declare", who="Osseur", open=1)
    game.gm.tap("Maelis", 1, 12)
    game.gm.do("seal_all")
    game.gm.answer("strike")
    game.osseur.answer("take")
    assert (game.state.tick, game["Osseur"].at, game["Osseur"].hp) == (3, (12, 3), 191)


@pytest.mark.parametrize("opened", [frozen_game, imported])
def test_open_cypher_cards_are_settled(opened):
    game = opened("ford")
    attack, intrusion = game.state.cards
    assert "Mist on the water." in game.gm.text
    assert (game["Reaver"].health, game["Raider 1"].health, game["Tam"].xp) == (20, 6, 1)
    game.gm.do("accept", card=attack)
    game.gm.do("settle", card=intrusion, taken=1, share_with="Ysolde")
    assert (game["Raider 1"].health, game["Tam"].xp, game["Ysolde"].xp) == (2, 2, 3)
    assert not game.state.cards


@pytest.mark.parametrize(("name", "foe"), [("warehouse", "Maelis"), ("ford", "Reaver")])
def test_a_prepared_encounter_starts(name, foe):
    game = frozen_game(name)
    prepared, before = game.campaign.preparations.get(), game.table.current.encounter.key
    start = {"do": f"start:{prepared.key}", "replaces": before}
    assert game.gm.client.post(f"{game.url}encounters/", start).url == game.url
    assert game.table.current.encounter.key != before
    assert foe in game.gm.text


def test_the_picture_and_the_notes_are_there():
    game = frozen_game("warehouse")
    response = game.sera.client.get(f"/pictures/{game.table.portrait_of(game.ids['Séra'])}.webp")
    assert Image.open(BytesIO(response.content)).size == (8, 6)
    assert Notes.objects.get().text == "The butler did it."
