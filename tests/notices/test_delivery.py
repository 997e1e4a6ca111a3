"""When messages go out. Mail stands for both transports."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from threading import Event

import pytest
from django.db import connections

from combat.live import presence
from combat.live.commands import SeatRef
from combat.models import Notice
from combat.notices import delivery
from combat.notices.base import MAIL_AND_WEBHOOK_TIMING
from combat.notices.mail import MailTransport
from combat.notices.webhook import WebhookTransport

from .pages import add_awaiting, page, submit, subscribe

AT_ONCE = replace(MAIL_AND_WEBHOOK_TIMING, away=timedelta(microseconds=1))


@pytest.fixture
def mails(game, smtp):
    subscribe(game.sera, smtp)
    return smtp.mails


def test_an_absent_seat_is_notified_soon_and_reminded_once(mails, advance_time):
    counts = []
    for span in ({}, {"seconds": 15}, {"hours": 23}, {"hours": 1}, {"days": 1}, {"days": 30}):
        advance_time(**span)
        counts.append(len(mails))
    assert counts == [0, 1, 1, 2, 2, 2]
    assert ["Reminder" in mail["Subject"] for mail in mails] == [False, True]


@pytest.mark.parametrize(("hours", "count"), [(0, 1), (2, 2)])
def test_the_reminder_is_a_setting(mails, advance_time, settings, hours, count):
    settings.REMINDER_HOURS = hours
    advance_time(minutes=1)
    advance_time(hours=2)
    assert len(mails) == count


def test_a_connected_seat_gets_two_minutes(game, mails, advance_time):
    presence.record(SeatRef.of(game.sera.seat), "a socket")
    advance_time(seconds=90)
    assert not mails
    advance_time(seconds=30)
    assert len(mails) == 1


@pytest.mark.parametrize("told", [0, 1])
def test_nothing_is_sent_for_what_was_answered(game, mails, advance_time, told):
    advance_time(minutes=told)
    game.sera.do("declare", who="Séra", open=1)
    advance_time(days=2)
    assert len(mails) == told
    assert not Notice.objects.exists()


def test_several_things_share_a_message_and_a_reminder(game, smtp, mails, advance_time):
    add_awaiting(game, "Séra", "Defend", "card-1")
    advance_time(seconds=20)
    assert f"Defend\r\nhttp://testserver{game.url}#card-1" in smtp.text
    assert "Séra" in smtp.text
    add_awaiting(game, "Séra", "Climb", "card-2")
    advance_time(seconds=20)
    assert len(mails) == 1
    advance_time(minutes=2)
    assert "Climb" in smtp.text
    assert "Defend" not in smtp.text
    advance_time(hours=23, minutes=58)
    assert all(words in smtp.text for words in ("Defend", "Climb"))
    advance_time(days=2)
    assert len(mails) == 3


def test_a_characters_new_player_is_notified_too(game, smtp, mails, advance_time):
    advance_time(minutes=1)
    subscribe(game.gm, smtp, "gil@example.org")
    advance_time(minutes=1)
    assert "Séra" not in smtp.text
    game.sera.seat.characters.update(seat=None)
    advance_time(minutes=3)
    assert "Séra" in smtp.text
    assert mails[-1]["To"] == "gil@example.org"


def test_a_failure_is_shown_then_retried_and_cleared(game, smtp, mails, advance_time):
    smtp.reply = "451 internal detail"
    advance_time(minutes=1)
    advance_time(seconds=30)
    assert smtp.tries == 1
    assert "code 451. It will be tried again." in page(game.sera)
    assert "internal detail" not in page(game.sera)
    smtp.reply = "250 OK"
    advance_time(seconds=30)
    assert len(mails) == 1
    assert "failed" not in page(game.sera)


def test_retries_are_bounded(game, smtp, mails, advance_time):
    smtp.reply = "451 no"
    for _ in range(60):
        advance_time(hours=2)
    assert smtp.tries == 4 + 4
    assert "given up" in page(game.sera)


def test_a_message_whose_sender_died_is_taken_over(mails, advance_time, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(MailTransport, "send", lambda *args: exit())
        with pytest.raises(SystemExit):
            advance_time(minutes=1)
    advance_time(minutes=5)
    assert not mails
    advance_time(minutes=5)
    assert len(mails) == 1


def send_due(transport):
    try:
        delivery.send_due(transport, Event())
    finally:
        connections.close_all()


@pytest.mark.django_db(transaction=True)
def test_racing_senders_send_once(mails, monkeypatch):
    monkeypatch.setattr(MailTransport, "timing", AT_ONCE)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(send_due, [MailTransport()] * 8))
    assert len(mails) == 1


@pytest.mark.django_db(transaction=True)
def test_play_goes_on_while_a_server_hangs(game, chat, monkeypatch):
    monkeypatch.setattr(WebhookTransport, "timing", AT_ONCE)
    submit(game.gm, "save_hook", url=chat.url)
    chat.answering.clear()
    with ThreadPoolExecutor(1) as pool:
        sending = pool.submit(send_due, WebhookTransport())
        assert chat.reached.wait(10)
        game.sera.do("declare", who="Séra", open=1)
        game.osseur.do("declare", who="Osseur", open=1)
        assert not sending.done()
        chat.answering.set()
        sending.result()
    # Whoever answered during the first message is spared theirs.
    assert not any("Player" in line for line in chat.lines[1:])
