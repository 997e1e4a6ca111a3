"""Every route and order, tried by each kind of visitor."""

import pytest
from django.test import Client

from combat import urls
from combat.forms.cerberus import board, rulings
from tests.tables import Game, scene_file

TABLE_ROUTES = [
    str(each.pattern).split(">/", 1)[1] for each in urls.urlpatterns if str(each.pattern).startswith("t/")
]


@pytest.mark.parametrize("route", TABLE_ROUTES)
def test_outsiders_are_turned_away_from_every_route(game, route):
    for client in (Client(), Game(scene_file()).gm.client):
        response = (client.post if route == "order" else client.get)(game.url + route)
        assert response.status_code == 403
        assert b"Maelis" not in response.content


def test_only_the_gm_gets_the_campaign_page_and_the_invitation(game):
    assert game.campaign.invitation in game.gm.client.get(game.url).content.decode()
    for sitter in (game.sera, game.spectator):
        assert sitter.client.get(f"{game.url}campaign/").status_code == 403
        assert sitter.client.post(f"{game.url}campaign/", {"do": "demo"}).status_code == 403
        assert game.campaign.invitation not in sitter.client.get(game.url).content.decode()


def test_the_gms_orders_are_refused_to_all_others(game):
    for name in (*rulings.ORDERS, "undo"):
        assert "Only the GM" in game.sera.refusal(name, who="Séra")
        assert "only watch" in game.spectator.refusal(name, who="Séra")


def test_nobody_touches_anothers_board(game):
    for name in board.ORDERS:
        for who in ("Osseur", "Maelis"):
            assert game.sera.refusal(name, who=who) == "That isn't your character."


def test_no_order_crashes_on_missing_or_absurd_fields(game):
    names = ["index", "do", "target", "spell", "x", "y", "squares", "hp", "cover", "rolls", "wall", "token"]
    for name in [*board.ORDERS, *rulings.ORDERS, "answer", "claim", "undo", "nonsense"]:
        for junk in ("", "0", "-1", "\0𝟙"):
            receipt = game.gm.send(name, who="Maelis", **dict.fromkeys(names, junk))
            assert "hit an error" not in receipt.notice
        if game.state.declarations or game.state.ended or not game["Maelis"].standing:
            game.gm.client.post(f"{game.url}campaign/", {"do": "demo"})


def test_an_order_past_the_limit_is_refused(game):
    assert "limit is 500" in game.sera.refusal("add", who="Séra", do="general", text="x" * 501)
    assert "more than 65,536" in game.sera.refusal("add", who="Séra", do="general", text="x" * 70_000)
