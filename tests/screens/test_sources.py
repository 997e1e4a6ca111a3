"""A heartbeat draws nothing while a page's source stays, so no view may change without its source."""

import pytest

from accounts.models import Campaign, Seat
from combat.live import broadcast, presence
from combat.models import Character, Picture
from combat.screens.sources import sources_of
from combat.screens.table import view_of
from combat.screens.view import POLLING, Shown
from tests.tables import volley


def drawn(game):
    table = game.table
    present = broadcast.present_at(table)
    sources = sources_of(table, present)
    return {pk: (sources[pk], view_of(table, seat, present)) for pk, seat in table.seats.items()}


def _portrait(game):
    picture = Picture.objects.create(campaign=game.campaign, data=b"", width=1, height=1)
    Character.objects.filter(name="Séra").update(portrait=picture)


CHANGES = {
    "a tap": lambda game: game.sera.tap("Séra", 13, 2),
    "a tick": volley,
    "a post": lambda game: game.sera.do("post", text="Hold the door."),
    "a pause": lambda game: game.gm.do("pause", on=1),
    "an arrival": lambda game: presence.note(game.sera.seat.pk, POLLING),
    "a seat's name": lambda game: Seat.objects.filter(pk=game.sera.seat.pk).update(name="Io"),
    "a seat's role": lambda game: Seat.objects.filter(pk=game.spectator.seat.pk).update(role="gm"),
    "a removal": lambda game: game.osseur.seat.delete(),
    "a change of hands": lambda game: Character.objects.filter(name="Brant").update(seat=game.sera.seat),
    "the campaign's name": lambda game: Campaign.objects.update(name=game.table.running.encounter.title),
    "a portrait": _portrait,
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_view_that_changes_has_another_source(game, change):
    before = drawn(game)
    CHANGES[change](game)
    changed = {pk: source for pk, (source, view) in drawn(game).items() if view != before[pk][1]}
    assert changed
    assert all(source != before[pk][0] for pk, source in changed.items())


def test_a_page_that_is_up_to_date_is_not_drawn_unless_it_is_the_dashboard(game):
    def redrawn(sitter):
        shown = Shown()
        shown.advance(broadcast.view_to_follow(shown, game.table, sitter.seat))
        return broadcast.view_to_follow(shown, game.table, sitter.seat) is not None

    assert not redrawn(game.sera)
    assert not redrawn(game.gm)
    game.gm.do("dashboard", on=1)
    assert redrawn(game.gm)
