"""What a campaign takes on from one fight to the next."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import Campaign
from combat.models import Preparation
from combat.services.cerberus.standing_orders import FIGHT_ON, StandingOrders
from combat.services.cypher.card import Check
from combat.services.cypher.fight import StandingRuling
from tests.support.tables import ford, scene_file, warehouse

pytestmark = pytest.mark.django_db


def start_next(game, foes=None, without=()):
    """Against the demo's foes, unless others are given."""
    scene = scene_file("ford" if game.campaign.ruleset == "cypher" else "warehouse")
    pcs = {each.name: each.key for each in game.table.characters if not each.npc}
    foes = foes or [each for each in scene["combatants"] if each["name"] not in pcs]
    cast = [{"sheet": foe, "side": "foes", "at": None, "hidden": False} for foe in foes]
    cast += [{"character": pcs[name], "side": "party", "at": None, "absent": True} for name in without]
    prepared = Preparation.objects.create(campaign=game.campaign, title="Next", cast=cast, open_numbers=True)
    before = game.table.current.encounter.key
    game.gm.client.post(f"{game.url}encounters/", {"do": f"start:{prepared.key}", "replaces": before})
    assert game.table.current.encounter.key != before


def export_and_import(game):
    """The GM goes on in the imported campaign."""
    exported = game.gm.client.get(f"{game.url}export")
    file = SimpleUploadedFile("campaign.zip", exported.getvalue())
    assert game.gm.client.post("/import/", {"archive": file}).status_code == 302
    game.campaign = Campaign.objects.latest("id")
    game.url = f"/t/{game.campaign.key}/"


@pytest.mark.parametrize("ended", [False, True])
def test_a_rolled_recovery_and_a_rolled_defence_land_before_the_next_fight(ended):
    game = ford()
    for name in ("Tam", "Ysolde"):
        game.gm.do("real_dice", who=name, on=1)
        game.gm.do("number", who=name, number="might", value=3)
    game.tam.do("recover", who="Tam", face=4)
    game.gm.do("assail", targets="Ysolde", stat="speed", difficulty=5, damage=2, ambient=1)
    game.ysolde.do("roll", card=game.card, face=2)
    game.gm.do("intrude", target="Tam")
    if ended:
        game.gm.do("end")
        assert len(game.state.cards) == 3
    last = game.table.current.encounter.key
    start_next(game)
    assert (game["Tam"].pools.might, game["Tam"].recoveries) == (3 + 4 + game["Tam"].sheet.tier, 1)
    assert game["Ysolde"].pools.might == 1
    assert "Withdrawn: The GM intrudes on Tam." in game.tam.client.get(f"{game.url}fights/{last}/").text


def test_in_review_mode_players_are_told_of_what_landed_before_the_next_fight():
    game = ford()
    game.gm.do("assail", who="Reaver", target="Tam", stat="speed", difficulty=5)
    game.gm.do("real_dice", who="Tam", on=1)
    game.tam.do("roll", card=game.card, face=2)
    game.gm.do("review", on=1)
    last = game.table.current.encounter.key
    start_next(game)
    assert game["Tam"].pools.might == 2
    assert "takes 6" in game.tam.client.get(f"{game.url}fights/{last}/").text


def test_a_skill_that_a_player_gave_by_hand_is_remembered_in_the_next_fight():
    game = ford()
    game.gm.do("assail", who="Reaver", target="Tam", stat="might", difficulty=1)
    game.tam.do("roll", card=game.card, skill="trained")
    start_next(game)
    game.gm.do("assail", who="Reaver", target="Tam", stat="might")
    assert "Trained, no assets" in game.tam.text


def test_a_start_that_is_refused_settles_nothing():
    game = ford()
    game.tam.do("recover", who="Tam")
    cast = [{"sheet": {"kind": "npc", "name": "Blob"}, "side": "foes", "at": None}]
    prepared = Preparation.objects.create(campaign=game.campaign, title="Broken", cast=cast)
    start = {"do": f"start:{prepared.key}", "replaces": game.table.current.encounter.key}
    game.gm.client.post(f"{game.url}encounters/", start)
    assert [card.kind for card in game.state.cards.values()] == ["recovery"]


@pytest.mark.parametrize("moved", [False, True], ids=["here", "imported"])
def test_cypher_preferences_belong_to_the_campaign(moved):
    game = ford()
    game.gm.do("real_dice", who="Tam", on=1)
    game.tam.do("orders", who="Tam", assets=1, alone=1)
    game.gm.do("standing", on=1)
    game.gm.do("timers", declaring=2, declaring_unit="days", answering=0, answering_unit="days")
    game.gm.do("review", on=1)
    start_next(game, without=["Tam"])
    if moved:
        export_and_import(game)
    game.gm.client.post(
        f"{game.url}encounters/", {"do": "between", "replaces": game.table.current.encounter.key}
    )
    start_next(game, [{"kind": "npc", "name": "Wolf", "level": 2}])
    tam, encounter = game["Tam"], game.table.current.encounter
    assert (tam.real_dice, tam.usual_defence, tam.defends_alone) == (True, Check(assets=1), True)
    assert not game["Ysolde"].real_dice
    assert game["Wolf"].standing_ruling == StandingRuling(tells_health=True)
    assert (encounter.declaring_seconds, encounter.review) == (2 * 24 * 3600, True)


def test_a_latecomer_brings_their_preferences_and_a_secret_foe_keeps_its_health_untold():
    game = ford()
    game.gm.do("real_dice", who="Tam", on=1)
    game.gm.do("standing", on=1)
    start_next(game, without=["Tam"])
    game.gm.do("reinforce", model="Tam")
    game.gm.do("reinforce", model="Reaver")
    assert game["Tam"].real_dice
    assert list(game.state.npcs.values())[-1].standing_ruling == StandingRuling(tells_health=False)


def test_one_foes_standing_ruling_goes_with_its_sheet_until_the_gm_drops_them_all():
    game = ford()
    game.tam.do("attack", who="Tam", target="Reaver")
    game.gm.do("rule", card=game.card, stat="might", difficulty=6, standing=1)
    start_next(game)
    assert (game["Reaver"].standing_ruling, game["Raider 1"].standing_ruling) == (StandingRuling(6), None)
    game.gm.do("standing")
    start_next(game)
    assert game["Reaver"].standing_ruling is None


@pytest.mark.parametrize("moved", [False, True], ids=["here", "imported"])
def test_cerberus_preferences_belong_to_the_campaign(moved):
    game = warehouse()
    game.gm.do("real_dice", who="Séra", on=1)
    game.sera.do("orders", who="Séra", melee="dodge")
    game.gm.do("npc_orders", on=1)
    game.gm.do("pace", waive_pauses=1, wait_for_gm=1)
    if moved:
        export_and_import(game)
    start_next(game)
    assert (game["Séra"].real_dice, game["Séra"].orders) == (True, StandingOrders(melee="dodge"))
    assert (game["Osseur"].real_dice, game["Osseur"].orders) == (False, StandingOrders())
    assert game["Maelis"].orders == FIGHT_ON
    assert (game.state.waive_pauses, game.state.wait_for_gm) == (True, True)


def test_cerberus_preferences_wait_for_a_pc_who_sits_a_fight_out():
    game = warehouse()
    game.gm.do("real_dice", who="Séra", on=1)
    game.gm.do("npc_orders", on=1)
    start_next(game, without=["Séra"])
    start_next(game, without=["Séra"])
    game.gm.do("reinforce", model="Séra")
    game.gm.do("reinforce", model="Brant")
    *_, sera, copy = game.state.combatants.values()
    assert (sera.real_dice, copy.orders) == (True, FIGHT_ON)
