"""Users, campaigns, seats and names."""

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import IntegrityError

from accounts.fields import NameField
from accounts.models import Campaign, Seat, User


def test_usernames_ignore_case_beyond_ascii(db):
    user = User.objects.create_user("SÉRA", "a long password")
    assert User.objects.get_by_natural_key("se\u0301ra") == user
    assert (user.name, user.is_guest) == ("SÉRA", False)
    with pytest.raises(IntegrityError):
        User.objects.create_user("séra")


def test_campaigns_get_their_own_key_and_invitation(db):
    one, two = (Campaign.objects.create(name="Same", ruleset="cerberus") for _ in range(2))
    assert len({one.key, one.invitation, two.key, two.invitation}) == 4


def test_one_seat_for_each_user_in_a_campaign(seat):
    with pytest.raises(IntegrityError):
        seat.campaign.seats.create(user=seat.user, role=Seat.Role.GM, name="Again")


def test_deleting_a_seat_is_announced_after_commit(seat, seat_changes, django_capture_on_commit_callbacks):
    ids = (seat.pk, seat.campaign_id)
    with django_capture_on_commit_callbacks(execute=True):
        seat.campaign.delete()
        assert seat_changes == []
    assert seat_changes == [ids]


def test_a_visitor_becomes_a_guest_once(seat, client):
    other = Campaign.objects.create(name="Another", ruleset=seat.campaign.ruleset)
    client.post(f"/join/{seat.campaign.invitation}/", {"name": "Bo", "character": "watch"})
    guest = seat.campaign.seats.get(name="Bo").user
    assert (guest.name, guest.is_guest) == ("Bo", True)
    assert client.session["_auth_user_id"] == str(guest.pk)
    client.post(f"/join/{other.invitation}/", {"name": "Another name", "character": "watch"})
    assert other.seats.get().user == guest


def test_migrations_match_the_models(db):
    call_command("makemigrations", "accounts", check=True, dry_run=True, verbosity=0)


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("Se\u0301ra", "Séra"),
        ("  Old\n\tBrant ", "Old Brant"),
        ("A\x00n\x1ba\u202e", "Ana"),
        ("🧙\u200d♀️", "🧙\u200d♀️"),
        ("e\u0301" * 80, "é" * 80),
    ],
)
def test_names_are_tidied(typed, kept):
    assert NameField().clean(typed) == kept


@pytest.mark.parametrize("typed", ["x" * 81, "\u200b\u200d\x07 ", None])
def test_names_that_are_too_long_or_invisible_are_refused(typed):
    with pytest.raises(ValidationError):
        NameField().clean(typed)
