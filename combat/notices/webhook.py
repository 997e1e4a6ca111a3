"""Notices through a Discord-style webhook. The whole group reads them, so they say only whose move it is."""

import json
import re
from contextlib import closing
from datetime import timedelta
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse

from accounts.models import Campaign, Seat
from combat.models import Mention, Notice, Webhook

from . import rations
from .channel import Message, Undelivered, link, note_outcome
from .waits import card_path

TIMEOUT_SECONDS = 10
# Narrower than a URL may be, so that no two parsers can disagree about its host.
_URL = re.compile(r"(https?://[a-z0-9.:\[\]-]+)(/[\w./~%?&=:+@-]*)", re.ASCII | re.IGNORECASE)


def mentions() -> QuerySet[Mention]:
    return Mention.objects.filter(user=F("seat__user"))


def allowed_target(url: str) -> tuple[str, str]:
    """The origin, as the site's owner listed it, and the rest of the URL."""
    match = _URL.fullmatch(url)
    if not match:
        raise Undelivered("That is not a webhook's URL. One looks like https://host/api/webhooks/123/abc.")
    origin = match[1].lower()
    origin = origin.removesuffix(":443" if origin.startswith("https:") else ":80")
    if origin not in settings.WEBHOOK_ORIGINS:
        raise Undelivered("The site's owner does not allow webhooks to that host.")
    return origin, match[2]


def escape(text: str) -> str:
    """The zero-width space also stops a mention on a service that ignores `allowed_mentions`."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split())).replace("@", "@\u200b")


class ByWebhook:
    name = "webhook"

    def destinations(self, only: Seat | None = None) -> dict[Seat, Webhook]:
        if not settings.WEBHOOK_ORIGINS:
            return {}
        hooks = Webhook.objects.filter(campaign_id=only.campaign_id) if only else Webhook.objects.all()
        by_campaign = {each.campaign_id: each for each in hooks}
        seats = Seat.objects.filter(campaign_id__in=by_campaign).select_related("campaign")
        return {seat: by_campaign[seat.campaign_id] for seat in seats}

    def send(self, destination: Webhook, message: Message) -> None:
        seat = message.seat
        ids = list(mentions().filter(seat=seat).values_list("discord_id", flat=True))
        who = " ".join([f"**{escape(seat.name)}**", *(f"<@{each}>" for each in ids)])
        # A link to one of several cards is still a link to the table.
        wait = next((each for each in message.waits if each.anchor), message.waits[0])
        still = "still " if message.reminder else ""
        _post(
            destination, f"{who}, it is {still}your move: <{link(destination, card_path(seat, wait))}>", ids
        )


def set_up(campaign: Campaign, url: str, origin: str) -> None:
    """A new URL is told of all that is awaited now."""
    with transaction.atomic():
        Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk)
        if Webhook.objects.filter(campaign=campaign, url=url).update(origin=origin):
            return
        Webhook.objects.filter(campaign=campaign).delete()
        Notice.objects.filter(seat__campaign=campaign, channel=ByWebhook.name).delete()
        Webhook.objects.create(campaign=campaign, url=url, origin=origin)


def send_test(hook: Webhook, gm: Seat) -> None:
    if not rations.take({f"webhook test by {gm.user_id}": 5}, timedelta(minutes=1)):
        raise Undelivered("That is a lot of tests. Try again in a minute.")
    table = link(hook, reverse("table", args=[gm.campaign.key]))
    try:
        _post(hook, f"This is a test. Ticktable will say here whose move it is: <{table}>", [])
    except Undelivered as error:
        note_outcome(hook, str(error))
        raise
    note_outcome(hook, "")


def _post(hook: Webhook, content: str, user_ids: list[str]) -> None:
    origin, path = allowed_target(hook.url)
    body = json.dumps({"content": content, "allowed_mentions": {"parse": [], "users": user_ids}})
    headers = {"Content-Type": "application/json", "User-Agent": "Ticktable"}
    # http.client follows no redirect, and the answer's body is never read.
    connect = HTTPSConnection if origin.startswith("https:") else HTTPConnection
    try:
        with closing(connect(urlsplit(origin).netloc, timeout=TIMEOUT_SECONDS)) as connection:
            connection.request("POST", path, body.encode(), headers)
            with connection.getresponse() as response:
                status = response.status
    except TimeoutError as error:
        raise Undelivered("The webhook's server did not answer in time.") from error
    except (OSError, HTTPException) as error:
        raise Undelivered("The webhook's server could not be reached.") from error
    if not 200 <= status < 300:
        raise Undelivered(f"The webhook's server answered {status}.{_advice(status)}")


def _advice(status: int) -> str:
    if 300 <= status < 400:
        return " Redirects are not followed."
    return " Check that the webhook still exists." if status in (401, 403, 404) else ""
