"""The routes that stand in for a socket."""

import json
import re

from combat.models import Visit
from tests.support.tables import warehouse


def test_a_poll_counts_as_a_visit_only_if_it_shows_something_new(db):
    game = warehouse()
    client, url, seat = game.sera.client, f"{game.url}poll", game.sera.seat
    client.get(game.url)
    client.get(url)
    assert not Visit.objects.exists()
    mark = json.loads(client.post(url).text.partition("\n")[0])["mark"]
    visit = Visit.objects.get(seat=seat).seen
    client.post(f"{url}?mark={mark}")
    game.gm.do("post", text="News.")
    client.post(f"{url}?mark={mark}&hidden")
    assert Visit.objects.get(seat=seat).seen == visit
    client.post(f"{url}?mark={mark}")
    assert Visit.objects.get(seat=seat).seen > visit


def test_the_shared_screen_follows_play_as_a_spectator_even_for_the_gm(db):
    game = warehouse()
    game.sera.do("post", text="A whisper.", to=game.gm.seat.pk)
    game.sera.do("post", text="Said aloud.")
    page = game.gm.client.get(f"{game.url}screen/").text
    assert ("Said aloud." in page, "A whisper." in page) == (True, False)
    game.gm.do("post", text="News.")
    mark = re.search(r'data-mark="([^"]+)"', page)[1]
    polled = game.gm.client.get(f"{game.url}screen/poll", {"mark": mark}).text
    assert ("News." in polled, "Said aloud." in polled) == (True, False)
