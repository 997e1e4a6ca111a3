"""What the home page says is waiting."""

import re

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.models import Seat
from tests.support.tables import Game, SeatClient, scene_file, text_of

from .pages import add_awaiting


def test_each_sees_only_what_awaits_them(game, advance_time):
    add_awaiting(game, "Séra", "Roll <it>", "card-7")
    add_awaiting(game, "", "Rule on it")
    add_awaiting(game, "Maelis", "Play the villain")
    advance_time(days=3)
    sera, gm = (each.client.get("/").text for each in (game.sera, game.gm))
    assert f'href="{game.url}#card-7"' in sera
    assert re.search(r"A campaign .* Waiting for you, for 3 days .*Roll <it>", text_of(sera))
    assert not any(words in sera for words in ("Rule on it", "villain", "Osseur"))
    assert "Declare for Maelis · Declare for Brant · Rule on it · and 1 more" in text_of(gm)
    assert "card-7" not in gm
    for client in (game.spectator.client, Client()):
        assert "Waiting for you" not in client.get("/").text


def test_an_answer_leaves_the_list_and_a_freed_character_falls_to_the_gm(game):
    game.sera.do("declare", who="Séra", open=1)
    assert "Waiting for you" not in game.sera.client.get("/").text
    assert "Osseur" not in game.gm.client.get("/").text
    game.osseur.seat.delete()
    assert "Osseur" in game.gm.client.get("/").text


def test_what_awaits_the_gm_awaits_every_gm(game):
    for gm in (game.gm, SeatClient(game, "Cora", "gm")):
        page = text_of(gm.client.get("/").text)
        assert "Declare for Maelis · Declare for Brant" in page
        assert "Séra" not in page


def test_more_campaigns_take_no_more_queries(game, django_assert_num_queries):
    with CaptureQueriesContext(connection) as one:
        game.gm.client.get("/")
    count, others = len(one), [Game(scene_file()) for _ in range(3)]
    Seat.objects.filter(role="gm").update(user=game.gm.user)
    with django_assert_num_queries(count):
        waiting = game.gm.client.get("/").text
    assert waiting.count("Waiting for you") == 1 + len(others)


def test_a_table_is_one_card_however_much_it_awaits_and_comes_before_quiet_ones(db):
    game = Game(scene_file())
    game.gm.client.post("/", {"name": "A newer one", "ruleset": "cerberus"})
    page = game.gm.client.get("/").text
    assert page.count(f'href="{game.url}') == 1
    assert "Declare for Maelis · and 1 more" in text_of(page)
    assert page.index("A campaign") < page.index("A newer one")
