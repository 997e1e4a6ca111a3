"""Renaming, passwords, the owner's list of people, and deleting an account."""

import re

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from accounts.models import Campaign, Seat, User
from combat.models import Mailbox

OLD, NEW = "a long password", {"password": "lantern-over-crates", "password_again": "lantern-over-crates"}
CAMPAIGN = {"name": "Mine", "ruleset": "cypher"}


@pytest.fixture
def owner(db):
    client = Client()
    client.force_login(User.objects.create_superuser("morgan", OLD))
    return client


def test_a_guest_becomes_an_account_and_makes_campaigns_when_allowed(client, seat, owner):
    client.force_login(seat.user)
    assert "Keep your seats" in client.get("/account/").text
    client.post("/sign-up/", {"username": "ana", **NEW})
    assert (get_user(client), get_user(client).is_guest) == (seat.user, False)
    assert client.post("/", CAMPAIGN).status_code == client.post("/demo/cypher/").status_code == 403
    assert client.post("/people/", {"do": "allow", "account": seat.user_id}).status_code == 403
    for action, status in (("allow", 302), ("forbid", 403)):
        owner.post("/people/", {"do": action, "account": seat.user_id})
        assert client.post("/", CAMPAIGN).status_code == status


def test_closing_sign_up_takes_nothing_from_those_who_signed_up(db, client, settings):
    settings.OPEN_SIGNUP = True
    client.post("/sign-up/", {"username": "ana", **NEW})
    settings.OPEN_SIGNUP = False
    client.post("/", CAMPAIGN)
    assert Seat.objects.get().name == "ana"


def test_a_guest_renames_themselves_but_sets_no_password_there(client, seat):
    client.force_login(seat.user)
    client.post("/account/", {"do": "name", "name": "Anaïs"})
    client.post("/account/", {"do": "password", "sure": "on", **NEW})
    assert (Seat.objects.get().name, get_user(client).name, get_user(client).is_guest) == (
        "Anaïs",
        "Anaïs",
        True,
    )


def test_a_new_password_needs_the_old_and_signs_other_devices_out(owner, client):
    client.force_login(get_user(owner))
    assert "t your password" in owner.post("/account/", {"do": "password", "current": "wrong", **NEW}).text
    owner.post("/account/", {"do": "password", "current": OLD, **NEW})
    assert get_user(owner).check_password(NEW["password"])
    assert not get_user(client).is_authenticated


def test_the_owners_link_resets_a_password_once(owner, client):
    ana = User.objects.create_user("ana", OLD)
    assert "This site sends no mail" in client.get("/sign-in/forgotten/").text
    link = re.search(r"/reset/\d+/[\w-]+/", owner.post("/people/", {"do": "reset", "account": ana.pk}).text)[
        0
    ]
    assert "A new password for ana" in client.get(link).text
    client.post(link, NEW)
    assert get_user(client).check_password(NEW["password"])
    assert Client().post(link, NEW).status_code == 410


def test_a_reset_goes_to_a_confirmed_address_and_is_rate_limited(game, client, settings, mailoutbox):
    settings.SENDS_MAIL = True
    for seat_client, confirmed in ((game.sera, True), (game.osseur, False)):
        fields = {"address": "ana@example.org", "origin": "http://table.test", "asked": timezone.now()}
        Mailbox.objects.create(seat=seat_client.seat, user=seat_client.user, confirmed=confirmed, **fields)
    for name in ("nobody", game.osseur.user.username, *[game.sera.user.username] * 5):
        assert "a link is on its way" in client.post("/sign-in/forgotten/", {"username": name}).text
    assert [each.to for each in mailoutbox] == [["ana@example.org"]] * 3
    client.post(re.search(r"http://table.test(/reset/\S+)", mailoutbox[0].body)[1], NEW)
    assert get_user(client) == game.sera.user


def test_the_only_gm_must_hand_over_and_lone_campaigns_go_too(game):
    client, deletion = game.gm.client, {"do": "delete", "current": OLD}
    client.post("/", CAMPAIGN)
    assert "only GM of “A campaign”" in client.post("/account/", deletion, follow=True).text
    assert Campaign.objects.count() == 2
    client.post(f"{game.url}campaign/", {"do": "role", "seat": game.sera.seat.pk, "role": "gm"})
    assert "Your account is deleted" in client.post("/account/", deletion, follow=True).text
    assert (Campaign.objects.get(), User.objects.filter(name="Gil").exists()) == (game.campaign, False)
    assert "Maelis" in game.sera.text


def test_the_only_owner_must_name_another(owner):
    ana, deletion = User.objects.create_user("ana", OLD), {"do": "delete", "current": OLD}
    assert "only owner" in owner.post("/account/", deletion, follow=True).text
    owner.post("/people/", {"do": "owner", "account": ana.pk})
    owner.post("/account/", deletion)
    assert User.objects.get(is_superuser=True) == ana
