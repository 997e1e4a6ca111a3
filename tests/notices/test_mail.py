import pytest
from django.test import Client
from django.utils.html import escape

from accounts import moves
from accounts.models import Campaign, Seat
from combat.models import Mailbox
from tests.support.servers import free_port

from .pages import page, press, subscribe, wait_for


def test_without_smtp_nobody_can_opt_in(game):
    assert "sends no e-mail" in page(game.sera)
    assert "not set up" in press(game.sera, "subscribe", address="ana@example.org").text
    assert not Mailbox.objects.exists()


def test_nothing_is_sent_until_the_link_is_confirmed(game, smtp, later):
    press(game.sera, "subscribe", address="ana@example.org")
    assert game.sera.seat.name not in smtp.text
    assert game.campaign.name not in smtp.text
    first = smtp.path("confirm")
    press(game.sera, "subscribe", address="ana@example.org")
    assert "Confirm your address" in Client().get(first).text
    later(hours=1)
    assert len(smtp.mails) == 2
    Client().post(first)
    later()
    assert smtp.mails[2]["Subject"] == "Ticktable: It is your move"
    assert "ana@example.org" not in page(game.gm)


def test_a_link_dies_with_age_or_a_new_address(game, smtp, later):
    press(game.sera, "subscribe", address="ana@example.org")
    first = smtp.path("confirm")
    press(game.sera, "subscribe", address="stranger@example.org")
    assert Client().post(first).status_code == 404
    later(days=8)
    assert Client().post(smtp.path("confirm")).status_code == 404
    assert not Mailbox.objects.get().confirmed


def test_every_mail_can_be_stopped_in_one_click(game, smtp, later, settings):
    settings.PUBLIC_URL = "https://a-rather-long-name-for-a-tunnel-to-the-table.example.org"
    subscribe(game.sera, smtp)
    later(minutes=1)
    stop, client = smtp.path("stop"), Client(enforce_csrf_checks=True)
    assert len(smtp.raw) == 2
    for raw in smtp.raw:
        assert f"List-Unsubscribe: <{settings.PUBLIC_URL}{stop}>" in " ".join(raw.split())
    assert "Stop these mails?" in client.get(stop).text
    assert "unsubscribed" in client.post(stop, {"List-Unsubscribe": "One-Click"}).text
    later(days=2)
    assert len(smtp.mails) == 1
    assert not Mailbox.objects.exists()


def test_the_page_stops_mail_too(game, smtp, later):
    subscribe(game.sera, smtp)
    press(game.sera, "unsubscribe")
    later(minutes=1)
    assert not smtp.mails


def test_users_text_stays_in_the_body(game, smtp, later):
    subscribe(game.sera, smtp)
    Campaign.objects.update(name="Tom & Zoë\r\nBcc: x@example.org")
    Seat.objects.update(name="Zoë <x@example.org>")
    wait_for(game, "Séra", "Zoë's roll")
    later(minutes=1)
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
    shown = press(game.sera, "subscribe", address=address).text
    assert 'class="error"' in shown
    assert f'value="{escape(address)}"' in shown.replace("&#34;", "&quot;")
    assert not smtp.mails


def test_confirmations_are_rationed_by_sender_and_by_address(game, smtp, later):
    for _ in range(5):
        press(game.sera, "subscribe", address="ana@example.org")
    assert "Too many" in press(game.sera, "subscribe", address="bo@example.org").text
    assert "Too many" in press(game.osseur, "subscribe", address="ANA@example.org").text
    assert len(smtp.mails) == 5
    later(hours=1)
    assert "on its way" in press(game.sera, "subscribe", address="bo@example.org").text


def test_a_dead_server_leaves_the_old_address(game, smtp, settings):
    subscribe(game.sera, smtp)
    settings.EMAIL_PORT = free_port()
    shown = press(game.sera, "subscribe", address="bo@example.org").text
    assert "could not be reached" in shown
    assert 'value="bo@example.org"' in shown
    assert Mailbox.objects.get(confirmed=True).address == "ana@example.org"


def test_an_address_does_not_pass_on_with_its_seat(game, smtp, later):
    subscribe(game.sera, smtp)
    game.sera.client = Client()
    game.sera.client.post(moves.issue(game.sera.seat, game.sera.seat))
    later(minutes=1)
    assert not smtp.mails
    assert "ana@example.org" not in page(game.sera)
    subscribe(game.sera, smtp, "guest@example.org")
    later(minutes=1)
    assert smtp.mails[0]["To"] == "guest@example.org"
