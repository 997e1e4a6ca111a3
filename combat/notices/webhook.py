"""Notices through a Discord-style webhook. The whole group reads them, so they say only whose move it is."""

import json
import re

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse

from accounts import rate_limits
from accounts.models import Campaign, Seat
from combat.models import Mention, Notice, Webhook

from . import http
from .awaited import card_path
from .base import MAIL_AND_WEBHOOK_TIMING, DeliveryError, Message, absolute_url, record_outcome

TIMEOUT_SECONDS = 10


def mentions() -> QuerySet[Mention]:
    return Mention.objects.filter(user=F("seat__user"))


def allowed_target(url: str) -> tuple[str, str]:
    """Return the URL's origin and the rest, if the site's owner allows that origin."""
    target = http.split(url)
    if not target:
        raise DeliveryError("That is not a webhook's URL. One looks like https://host/api/webhooks/123/abc.")
    if target[0] not in settings.WEBHOOK_ORIGINS:
        raise DeliveryError("The site's owner does not allow webhooks to that host.")
    return target


def escape(text: str) -> str:
    """Escape Markdown. The zero-width space stops mentions even where `allowed_mentions` is ignored."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split())).replace("@", "@\u200b")


class WebhookTransport:
    name = "webhook"
    timing = MAIL_AND_WEBHOOK_TIMING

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
        link = absolute_url(destination, card_path(seat, wait))
        _post(destination, f"{who}, it is {still}your move: <{link}>", ids)


def save_url(campaign: Campaign, url: str, origin: str) -> None:
    """Save the campaign's webhook. A new URL gets notices of all that is awaited now."""
    with transaction.atomic():
        Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk)
        if Webhook.objects.filter(campaign=campaign, url=url).update(origin=origin):
            return
        Webhook.objects.filter(campaign=campaign).delete()
        Notice.objects.filter(seat__campaign=campaign, transport=WebhookTransport.name).delete()
        Webhook.objects.create(campaign=campaign, url=url, origin=origin)


def send_test(hook: Webhook, gm: Seat) -> None:
    if not rate_limits.allow({f"webhook test by {gm.user_id}": 5}, rate_limits.MINUTE):
        raise DeliveryError("That is a lot of tests. Try again in a minute.")
    table = absolute_url(hook, reverse("table", args=[gm.campaign.key]))
    try:
        _post(hook, f"This is a test. Ticktable will say here whose move it is: <{table}>", [])
    except DeliveryError as error:
        record_outcome(hook, str(error))
        raise
    record_outcome(hook, "")


def _post(hook: Webhook, content: str, user_ids: list[str]) -> None:
    origin, path = allowed_target(hook.url)
    body = json.dumps({"content": content, "allowed_mentions": {"parse": [], "users": user_ids}})
    headers = {"Content-Type": "application/json"}
    status = http.post(origin, path, body.encode(), headers, "The webhook's server", TIMEOUT_SECONDS)
    if not 200 <= status < 300:
        raise DeliveryError(f"The webhook's server answered {status}.{_status_hint(status)}")


def _status_hint(status: int) -> str:
    if 300 <= status < 400:
        return " Redirects are not followed."
    return " Check that the webhook still exists." if status in (401, 403, 404) else ""
