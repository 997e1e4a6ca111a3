"""Moving a seat to another device."""

from contextlib import suppress
from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.db.models import F
from django.test import Client
from django.urls import reverse

from accounts import seat_moves
from accounts.errors import DeadLinkError
from accounts.models import Campaign, Seat, SeatMove, User


def holder(seat):
    return Seat.objects.get(pk=seat.pk).user


def test_opening_the_link_changes_nothing(seat, client):
    path = seat_moves.create_link(seat, seat)
    for _ in range(2):
        assert "Take this seat" in client.get(path).text
    assert holder(seat) == seat.user
    assert not get_user(client).is_authenticated


def test_a_new_device_gets_that_seat_and_no_other(
    seat, client, seat_changes, django_capture_on_commit_callbacks
):
    elsewhere = Campaign.objects.create(name="Elsewhere", ruleset="cerberus")
    other = elsewhere.seats.create(user=seat.user, role=Seat.Role.GM, name="Ana")
    with django_capture_on_commit_callbacks(execute=True):
        response = client.post(seat_moves.create_link(seat, seat))
    assert response.url == reverse("table", args=[seat.campaign.key])
    guest = get_user(client)
    assert (guest.is_guest, guest.name) == (True, "Ana")
    assert (list(guest.seats.all()), list(seat.user.seats.all())) == ([seat], [other])
    assert seat_changes == [(seat.pk, seat.campaign_id)]


def test_someone_signed_in_stays_who_they_are(seat, client):
    bo = User.objects.create_user("bo", "a long password")
    client.force_login(bo)
    client.post(seat_moves.create_link(seat, seat))
    assert get_user(client) == holder(seat) == bo


def test_the_link_works_once(seat, client):
    path = seat_moves.create_link(seat, seat)
    client.post(path)
    assert Client().post(path).status_code == 410
    assert holder(seat) == get_user(client)


def test_a_new_link_replaces_the_old(seat, client):
    old, new = seat_moves.create_link(seat, seat), seat_moves.create_link(seat, seat)
    assert (client.get(old).status_code, client.get(new).status_code) == (410, 200)


@pytest.mark.parametrize(("hours", "status"), [(167, 302), (169, 410)])
def test_the_link_lasts_seven_days(seat, client, hours, status):
    path = seat_moves.create_link(seat, seat)
    SeatMove.objects.update(expires=F("expires") - timedelta(hours=hours))
    assert client.post(path).status_code == status


@pytest.mark.parametrize("same_seat", [True, False])
def test_someone_seated_already_is_notified_and_the_link_survives(seat, client, same_seat):
    gm = seat.campaign.seats.create(user=User.objects.create_guest("Gil"), role=Seat.Role.GM, name="Gil")
    client.force_login(seat.user if same_seat else gm.user)
    path = seat_moves.create_link(seat, seat)
    assert "You already sit in The Docks" in client.post(path).text
    assert holder(seat) == seat.user
    assert Client().post(path).status_code == 302


def test_of_simultaneous_confirmations_one_wins(concurrently, seat):
    move = seat_moves.find(seat_moves.create_link(seat, seat).split("/")[-2])

    def confirm(_):
        with suppress(DeadLinkError):
            return seat_moves.redeem(move, None)

    assert [user for user in concurrently(confirm) if user] == [holder(seat)]
    assert User.objects.count() == 2
