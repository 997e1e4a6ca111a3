"""Notices by e-mail."""

import pytest
from django.test import Client
from django.utils.html import escape

from accounts import seat_moves
from accounts.models import Campaign, Seat
from combat.models import Mailbox
from tests.support.servers import free_port

from .pages import add_awaiting, page, submit, subscribe


def test_without_smtp_nobody_can_opt_in(game):
    assert "sends no e-mail" in page(game.sera)
    assert "not set up" in submit(game.sera, "subscribe", address="ana@example.org").text
    assert not Mailbox.objects.exists()


def test_nothing_is_sent_until_the_link_is_confirmed(game, smtp, advance_time):
    submit(game.sera, "subscribe", address="ana@example.org")
    assert game.sera.seat.name not in smtp.text
    assert game.campaign.name not in smtp.text
    first = smtp.path("confirm")
    submit(game.sera, "subscribe", address="ana@example.org")
    assert "Confirm your address" in Client().get(first).text
    advance_time(hours=1)
    assert len(smtp.mails) == 2
    Client().post(first)
    advance_time()
    assert smtp.mails[2]["Subject"] == "Ticktable: It is your move"
    assert "ana@example.org" not in page(game.gm)


def test_a_link_dies_with_age_or_a_new_address(game, smtp, advance_time):
    submit(game.sera, "subscribe", address="ana@example.org")
    first = smtp.path("confirm")
    submit(game.sera, "subscribe", address="stranger@example.org")
    assert Client().post(first).status_code == 404
    advance_time(days=8)
    assert Client().post(smtp.path("confirm")).status_code == 404
    assert not Mailbox.objects.get().confirmed


def test_every_mail_can_be_stopped_in_one_click(game, smtp, advance_time, settings):
    settings.PUBLIC_URL = "https://a-rather-long-name-for-a-tunnel-to-the-table.example.org"
    subscribe(game.sera, smtp)
    advance_time(minutes=1)
    stop, client = smtp.path("stop"), Client(enforce_csrf_checks=True)
    assert len(smtp.raw) == 2
    for raw in smtp.raw:
        assert f"List-Unsubscribe: <{settings.PUBLIC_URL}{stop}>" in " ".join(raw.split())
    assert "Stop these mails?" in client.get(stop).text
    assert "unsubscribed" in client.post(stop, {"List-Unsubscribe": "One-Click"}).text
    advance_time(days=2)
    assert len(smtp.mails) == 1
    assert not Mailbox.objects.exists()


def test_the_page_stops_mail_too(game, smtp, advance_time):
    subscribe(game.sera, smtp)
    submit(game.sera, "unsubscribe")
    advance_time(minutes=1)
    assert not smtp.mails


def test_users_text_stays_in_the_body(game, smtp, advance_time):
    subscribe(game.sera, smtp)
    Campaign.objects.update(name="Tom & Zoë\r\nBcc: x@example.org")
    Seat.objects.update(name="Zoë <x@example.org>")
    add_awaiting(game, "Séra", "Zoë's roll")
    advance_time(minutes=1)
    assert "Tom & Zoë" in smtp.text
    assert not any("Zoë" in value or "x@example" in value for value in smtp.mails[0].values())


@pytest.mark.parametrize(
    "address",
    [
        "ana",
        "ana@localhost",
        "a@example.org, b@example.org",
        "a@example.org\nBcc: b@example.org",
        '"a,b"@example.org',
        "=?utf-8?q?b=40example.org?=@example.org",
        "a%other.example@example.org",
        "a" * 250 + "@example.org",
    ],
)
def test_a_bad_address_is_explained_and_kept(game, smtp, address):
    shown = submit(game.sera, "subscribe", address=address).text
    assert 'class="error"' in shown
    assert f'value="{escape(address)}"' in shown.replace("&#34;", "&quot;")
    assert not smtp.mails


def test_confirmations_are_rate_limited_by_sender_and_by_address(game, smtp, advance_time):
    for _ in range(5):
        submit(game.sera, "subscribe", address="ana@example.org")
    assert "Too many" in submit(game.sera, "subscribe", address="bo@example.org").text
    assert "Too many" in submit(game.osseur, "subscribe", address="ANA@example.org").text
    assert len(smtp.mails) == 5
    advance_time(hours=1)
    assert "on its way" in submit(game.sera, "subscribe", address="bo@example.org").text


def test_a_dead_server_leaves_the_old_address(game, smtp, settings):
    subscribe(game.sera, smtp)
    settings.EMAIL_PORT = free_port()
    shown = submit(game.sera, "subscribe", address="bo@example.org").text
    assert "could not be reached" in shown
    assert 'value="bo@example.org"' in shown
    assert Mailbox.objects.get(confirmed=True).address == "ana@example.org"


def test_an_address_does_not_pass_on_with_its_seat(game, smtp, advance_time):
    subscribe(game.sera, smtp)
    game.sera.client = Client()
    game.sera.client.post(seat_moves.create_link(game.sera.seat, game.sera.seat))
    advance_time(minutes=1)
    assert not smtp.mails
    assert "ana@example.org" not in page(game.sera)
    subscribe(game.sera, smtp, "guest@example.org")
    advance_time(minutes=1)
    assert smtp.mails[0]["To"] == "guest@example.org"
