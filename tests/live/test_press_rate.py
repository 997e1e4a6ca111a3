import json
from types import SimpleNamespace

import pytest
from django.core.cache import caches

from accounts import rate_limits


@pytest.fixture
def clock(game, settings, monkeypatch):
    clock = SimpleNamespace(now=0)
    settings.PRESSES_PER_SECOND = 1
    caches["local"].clear()
    monkeypatch.setattr("django.core.cache.backends.locmem.time", SimpleNamespace(time=lambda: clock.now))
    monkeypatch.setattr("django.core.cache.backends.base.time", SimpleNamespace(time=lambda: clock.now))
    return clock


def test_a_seat_that_is_too_quick_is_refused_until_it_has_waited(game, clock):
    for hp in range(rate_limits.BURST_SECONDS):
        game.gm.do("hp", who="Brant", hp=50 + hp)
    for _ in range(3):
        assert "Wait a moment" in game.gm.refusal("hp", id="once-again", who="Brant", hp=7)
    game.sera.tap("Séra", 13, 2)
    clock.now += rate_limits.BURST_SECONDS
    assert game.gm.do("hp", id="once-again", who="Brant", hp=7).id == "once-again"
    assert game["Brant"].hp == 7
    for _ in range(rate_limits.BURST_SECONDS - 1):
        game.gm.do("hp", who="Brant", hp=7)
    assert game.gm.send("hp", id="the-next-one", who="Brant", hp=8).id == "the-next-one"
    assert game["Brant"].hp == 7


@pytest.mark.parametrize("route", ["poll", "screen/poll"])
def test_a_refused_poll_leaves_the_page_its_mark(game, clock, route):
    mark = json.loads(game.gm.html.partition("\n")[0])["mark"]
    clock.now += 3600
    polls = [
        game.gm.client.get(f"{game.url}{route}?mark={mark}") for _ in range(rate_limits.BURST_SECONDS + 1)
    ]
    *_, allowed, refused = [json.loads(each.text.partition("\n")[0]) for each in polls]
    assert "ok" not in allowed
    assert (refused["ok"], refused["mark"]) == (False, mark)
