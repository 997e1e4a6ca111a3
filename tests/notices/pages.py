"""The notices page, as a seat uses it."""

from django.test import Client

from combat.models import Awaiting


def press(sitter, do, **fields):
    return sitter.client.post(f"{sitter.game.url}notices/", {"do": do, **fields}, follow=True)


def page(sitter):
    return sitter.client.get(f"{sitter.game.url}notices/").text


def subscribe(sitter, smtp, address="ana@example.org"):
    press(sitter, "subscribe", address=address)
    assert "is confirmed" in Client().post(smtp.path("confirm")).text
    smtp.mails.clear()
    smtp.tries = 0


def wait_for(game, who, about, anchor=""):
    return Awaiting.objects.create(
        encounter=game.table.current.encounter,
        key=about,
        who=game.ids.get(who, ""),
        about=about,
        anchor=anchor,
    )
