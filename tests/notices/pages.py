"""The notices page, as a seat uses it."""

from django.test import Client

from combat.models import Awaiting


def submit(seat_client, do, **fields):
    return seat_client.client.post(f"{seat_client.game.url}notices/", {"do": do, **fields}, follow=True)


def page(seat_client):
    return seat_client.client.get(f"{seat_client.game.url}notices/").text


def subscribe(seat_client, smtp, address="ana@example.org"):
    submit(seat_client, "subscribe", address=address)
    assert "is confirmed" in Client().post(smtp.path("confirm")).text
    smtp.mails.clear()
    smtp.tries = 0


def add_awaiting(game, who, about, anchor=""):
    return Awaiting.objects.create(
        encounter=game.table.current.encounter,
        key=about,
        who=game.ids.get(who, ""),
        about=about,
        anchor=anchor,
    )
