"""The routes that stand in for a socket."""

import json
import re

from asgiref.sync import async_to_sync, sync_to_async

from combat.live import broadcast, presence
from tests.tables import warehouse


async def _pushed_to(sitters, act):
    told = set()

    def listener(sitter):
        async def show(view):
            told.add(sitter)

        return show

    listeners = {sitter.seat.pk: listener(sitter) for sitter in sitters}
    for seat, show in listeners.items():
        broadcast.listen(seat, show)
    try:
        await sync_to_async(act)()
    finally:
        for seat, show in listeners.items():
            broadcast.stop_listening(seat, show)
    return told


def test_a_draft_is_pushed_only_to_its_own_seat_and_a_declaration_to_all(db):
    game = warehouse()
    everyone, pushed_to = {game.gm, game.sera, game.osseur}, async_to_sync(_pushed_to)
    assert pushed_to(everyone, lambda: game.sera.tap("Séra", 13, 2)) == {game.sera}
    assert pushed_to(everyone, lambda: game.sera.do("declare", who="Séra")) == everyone
    assert pushed_to(everyone, lambda: game.sera.refusal("declare", who="Osseur")) == set()


def test_a_poll_counts_as_a_visit_only_if_it_shows_something_new(db):
    game = warehouse()
    client, url, seat = game.sera.client, f"{game.url}poll", game.sera.seat.pk
    mark = json.loads(game.sera.html.partition("\n")[0])["mark"]
    visit = presence.last_seen(seat)
    assert visit
    client.get(url, {"mark": mark})
    game.gm.do("post", text="News.")
    client.get(url, {"mark": mark, "hidden": 1})
    assert presence.last_seen(seat) == visit
    client.get(url, {"mark": mark})
    assert presence.last_seen(seat) > visit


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
