"""The owner's first account, and signing in, out and up."""

from contextlib import suppress

import pytest
from django.contrib.auth import get_user
from django.test import Client

from accounts import owner, rate_limits
from accounts.errors import DeadLinkError
from accounts.models import User

pytestmark = pytest.mark.django_db

PASSWORD = "a long password"
ACCOUNT = {"username": "Gil", "name": "Gil the GM", "password": PASSWORD, "password_again": PASSWORD}


def sign_in(client, password=PASSWORD, username="GIL", then="", **extra):
    return client.post("/sign-in/", {"username": username, "password": password, "next": then}, **extra)


@pytest.fixture
def gil():
    return User.objects.create_user("gil", PASSWORD)


def test_the_setup_link_makes_the_owner_and_dies(client):
    path = owner.setup_path()
    assert owner.setup_path() == path
    assert client.post(path, ACCOUNT).url == "/"
    user = get_user(client)
    assert (user.username, user.name, user.is_superuser, user.is_guest) == ("gil", "Gil the GM", True, False)
    assert Client().post(path, {**ACCOUNT, "username": "late"}).status_code == 410
    assert owner.setup_path() is None
    assert User.objects.count() == 1


def test_the_setup_link_needs_its_secret_and_no_owner(client):
    path = owner.setup_path()
    assert client.post("/setup/wrong/", ACCOUNT).status_code == 410
    User.objects.create_superuser("made-by-command", PASSWORD)
    assert client.get(path).status_code == 410


def test_of_simultaneous_owners_one_wins(concurrently):
    secret = owner.setup_path().split("/")[-2]

    def claim(number):
        with suppress(DeadLinkError):
            owner.claim(secret, User(username=f"owner{number}"))

    concurrently(claim)
    assert [user.is_superuser for user in User.objects.all()] == [True]


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"password_again": "something else"}, "The two passwords differ."),
        ({"password": "short"}, "too short"),
        ({"username": "two words"}, "Use only letters"),
        ({"username": "TAKEN"}, "That username is taken."),
    ],
)
def test_a_refused_account_keeps_what_was_typed_and_the_link(client, change, error):
    User.objects.create_user("taken")
    path = owner.setup_path()
    page = client.post(path, ACCOUNT | change).text
    assert error in page
    assert 'value="Gil the GM"' in page
    assert PASSWORD not in page
    assert client.post(path, ACCOUNT).status_code == 302


def test_signing_in_lasts_a_year(client, gil):
    assert "Wrong username or password." in sign_in(client, "wrong").text
    response = sign_in(client, then="/somewhere/")
    assert (get_user(client), response.url) == (gil, "/somewhere/")
    assert response.cookies["ticktable_session"]["max-age"] == 365 * 24 * 3600


def test_signing_in_never_leads_off_the_site(client, gil):
    assert sign_in(client, then="https://elsewhere.test/").url == "/"


def test_guessing_is_rate_limited_without_locking_out_other_sources(client, gil):
    for _ in range(rate_limits.TRIES_PER_NAME):
        assert "Wrong username" in sign_in(client, "wrong").text
    assert "Too many attempts" in sign_in(client, username="gil").text
    assert not get_user(client).is_authenticated
    assert sign_in(client, REMOTE_ADDR="127.0.0.2").status_code == 302


def test_trying_many_names_is_rate_limited(client):
    for number in range(rate_limits.TRIES_PER_ADDRESS):
        sign_in(client, username=f"name{number}")
    assert "Too many attempts" in sign_in(client).text


def test_success_clears_the_count(client, gil):
    for _ in range(rate_limits.TRIES_PER_NAME + 1):
        assert sign_in(client).status_code == 302


def test_a_guest_is_warned_and_only_a_post_signs_out(client, seat):
    client.force_login(seat.user)
    assert "Signing out loses your seat" in client.get("/sign-out/").text
    assert "You are here as the guest Ana" in client.get("/sign-in/").text
    assert get_user(client) == seat.user
    client.post("/sign-out/")
    assert not get_user(client).is_authenticated


def test_signing_up_is_closed_by_default(client):
    assert client.post("/sign-up/", ACCOUNT).status_code == 404
    assert "/sign-up/" not in client.get("/sign-in/").text


def test_a_guest_who_signs_up_keeps_their_seat(client, settings, seat):
    settings.OPEN_SIGNUP = True
    client.force_login(seat.user)
    client.post("/sign-up/", ACCOUNT | {"name": ""})
    user = get_user(client)
    assert (user, user.name, user.is_guest, user.is_superuser) == (seat.user, "Gil", False, False)
