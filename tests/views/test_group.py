"""The Group and House rules pages."""

import pytest

from accounts.models import Campaign, Seat
from accounts.signals import seat_changed
from combat.models import Blob, Character, SeatDrafts
from tests.support.tables import ford, text_of

from .test_campaigns import join, manage


def gms(game):
    return [seat.name for seat in game.table.seats.values() if seat.is_gm]


def test_a_co_gm_takes_over_and_the_sockets_of_both_are_closed(game, django_capture_on_commit_callbacks):
    closed = []

    def listen(seat_id, **kwargs):
        closed.append(seat_id)

    game.gm.do("add", who="Maelis", do="cast", spell="Fireball")
    seat_changed.connect(listen)
    with django_capture_on_commit_callbacks(execute=True):
        manage(game, do="role", seat=game.sera.seat.pk, role="gm")
        manage(game, do="role", seat=game.gm.seat.pk, role="player")
    assert (gms(game), closed) == (["Player of Sé"], [game.sera.seat.pk, game.gm.seat.pk])
    assert not SeatDrafts.objects.filter(seat=game.gm.seat).exists()
    assert game.sera.client.get(f"{game.url}campaign/").status_code == 200
    assert game.gm.client.get(f"{game.url}campaign/").status_code == 403


@pytest.mark.parametrize("action", ["role", "remove"])
def test_a_guest_is_never_the_only_gm(game, action):
    join(game, "Ana", "watch")
    manage(game, do="role", seat=Seat.objects.get(name="Ana").pk, role="gm")
    assert "only GM with an account" in manage(game, do=action, seat=game.gm.seat.pk, role="player")
    assert "only GM with an account" in game.gm.client.post(f"{game.url}leave/").text
    assert gms(game) == ["Gil", "Ana"]


def test_no_link_works_between_revoking_and_renewing(game):
    assert "nobody can join" in manage(game, do="revoke")
    assert join(game, "Ana", "watch")[1].status_code == 404
    game.campaign.refresh_from_db()
    assert join(game, "Ana", "watch")[1].status_code == 404
    assert "/join/" not in game.gm.client.get(game.url).text
    manage(game, do="renew")
    game.campaign.refresh_from_db()
    assert join(game, "Ana", "own")[1].url == f"{game.url}characters/"
    assert Seat.objects.get(name="Ana").role == "player"


def test_those_who_leave_free_their_characters(game):
    for seat_client in (game.sera, game.spectator):
        assert "Leave A campaign?" in seat_client.client.get(f"{game.url}leave/").text
        assert seat_client.client.post(f"{game.url}leave/").url == "/"
        assert seat_client.client.get(game.url).status_code == 403
    assert [each.name for each in game.table.free_characters] == ["Séra"]


def test_a_pc_outside_the_fight_can_be_handed_out(game):
    pc = Character.objects.create(campaign=game.campaign, name="Wren", npc=False, sheet={})
    Character.objects.create(campaign=game.campaign, name="Old foe", npc=True, sheet={})
    page = manage(game, do="assign", **{f"player-{pc.key}": game.sera.seat.pk})
    assert ("Wren" in page, "Maelis (NPC)" in page, "Old foe" in page) == (True, True, False)
    assert game.table.player_of(pc.key) == game.sera.seat


def test_deleting_needs_the_name_and_sweeps_only_unshared_blobs(game, django_capture_on_commit_callbacks):
    kept = set(Blob.objects.values_list("pk", flat=True))
    first, second = ford(), ford()
    both = Blob.objects.count()
    manage(first, do="rename", name="Été <b>")
    assert "nothing was deleted" in manage(first, do="delete", confirm="A campaign")
    with django_capture_on_commit_callbacks(execute=True):
        assert "“Été <b>” is deleted." in manage(first, do="delete", confirm="été <b>")
    assert Blob.objects.count() == both > len(kept)
    with django_capture_on_commit_callbacks(execute=True):
        manage(second, do="delete", confirm="A campaign")
    assert set(Blob.objects.values_list("pk", flat=True)) == kept
    assert Campaign.objects.get() == game.campaign


def test_everyone_reads_the_house_rules_and_only_the_gm_sets_them(game):
    url, rules = f"{game.url}house-rules/", game.table.ruleset.house_rules
    chosen = {rule.name: rule.choices[-1][0] for rule in rules}
    assert "Select a valid choice" in game.gm.client.post(url, {**chosen, "ties": "nobody"}).text
    game.gm.client.post(url, chosen)
    for seat_client in (game.sera, game.spectator):
        assert seat_client.client.post(url, chosen).status_code == 403
        page = text_of(seat_client.client.get(url).text)
        for rule in rules:
            assert f"{rule.label}: {rule.choices[-1][1]} {rule.explanation}" in page
