"""A link that moves a seat gives its maker nothing that they couldn't read."""

import re

import pytest
from django.test import Client

from accounts.models import User
from tests.support.tables import text_of

WHISPERS = ("To Osseur.", "To Séra.", "To the GM.", "From the GM.")


@pytest.fixture
def whispered(game):
    guest = User.objects.create_guest("Séra's player")
    game.campaign.seats.filter(pk=game.sera.seat.pk).update(user=guest)
    game.sera.client.force_login(guest)
    pairs = (game.sera, game.osseur), (game.osseur, game.sera), (game.sera, game.gm), (game.gm, game.sera)
    for text, (writer, reader) in zip(WHISPERS, pairs, strict=True):
        writer.do("post", text=text, to=reader.seat.pk)
    assert read(game.sera.client, game) == list(WHISPERS)
    return game


def read(client, game):
    fight = f"{game.url}fights/{game.table.current.encounter.key}/"
    sent = " ".join(
        text_of(client.get(path).text) for path in (game.url, f"{fight}export", f"{fight}relive/")
    )
    return [each for each in WHISPERS if each in sent]


def opened(page):
    client = Client()
    assert (
        client.post(re.search(r'id="move-link" value="http://[^/]+([^"]+)', page.text)[1]).status_code == 302
    )
    return client


def test_the_gms_link_leaves_other_peoples_whispers_behind(whispered):
    game = whispered
    page = game.gm.client.post(f"{game.url}campaign/", {"do": "move", "seat": game.sera.seat.pk})
    assert read(opened(page), game) == ["To the GM.", "From the GM."]
    assert read(game.osseur.client, game) == ["To Osseur.", "To Séra."]


def test_a_guests_own_link_takes_all_their_whispers(whispered):
    assert read(opened(whispered.sera.client.post(f"{whispered.url}move/")), whispered) == list(WHISPERS)


def test_an_account_needs_no_link(game):
    page = game.osseur.client.post(f"{game.url}move/").text
    assert ("sign in with it" in page, "move-link" in page) == (True, False)
