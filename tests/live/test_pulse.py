"""A heartbeat draws nothing for a page that is up to date, so it must never take a stale one for that."""

import pytest
from django.contrib.sessions.models import Session

from accounts.models import Seat
from combat.live import heartbeat
from combat.live.commands import SeatRef
from combat.screens.table import view_of
from combat.screens.view import PageState
from tests.support.tables import play_to_dodge_prompt, scene_file

CHANGES = {
    "a tap in another tab": lambda game: game.sera.tap("Séra", 13, 2),
    "a tick": play_to_dodge_prompt,
    "a post": lambda game: game.osseur.do("post", text="Hold the door."),
    "another fight": lambda game: game.play(scene_file()),
    "a seat moved": lambda game: Seat.objects.filter(pk=game.sera.seat.pk).update(user=game.stranger),
    "a seat removed": lambda game: Seat.objects.filter(pk=game.sera.seat.pk).delete(),
    "signing out": lambda game: Session.objects.all().delete(),
}


@pytest.fixture
def up_to_date(game):
    shown, seat_ref, session = PageState(), SeatRef.of(game.sera.seat), game.sera.client.session.session_key
    assert not heartbeat.is_up_to_date(shown, seat_ref, session)
    shown.advance(view_of(game.table, game.sera.seat, {}))
    return lambda: heartbeat.is_up_to_date(shown, seat_ref, session)


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_noticed(game, up_to_date, change, django_user_model):
    game.stranger = django_user_model.objects.create_guest("Io")
    assert up_to_date()
    CHANGES[change](game)
    assert not up_to_date()


def test_anothers_draft_is_no_change(game, up_to_date):
    game.osseur.tap("Osseur", 7, 2)
    assert up_to_date()


def test_an_old_view_is_drawn_again_anyway(up_to_date, monkeypatch):
    later = heartbeat.monotonic() + heartbeat.TRUSTED_SECONDS + 1
    monkeypatch.setattr(heartbeat, "monotonic", lambda: later)
    assert not up_to_date()
