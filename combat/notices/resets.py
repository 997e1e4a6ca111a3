"""Mailing a link for a new password to the address that its account last confirmed for notices."""

from contextlib import suppress
from typing import Any

from django.dispatch import receiver

from accounts import rate_limits
from accounts.models import User
from accounts.signals import reset_asked

from . import mail
from .transport import Undelivered, link


@receiver(reset_asked)
def mail_reset(user: User, path: str, **kwargs: Any) -> None:
    """Whoever asks is a stranger so far: they choose no part of the link, and hear of no failure."""
    mailbox = mail.mailboxes().filter(user=user, confirmed=True).order_by("asked").last()
    if mailbox and rate_limits.allow({f"reset for {user.pk}": 3, "reset": 100}, rate_limits.HOUR):
        with suppress(Undelivered):
            mail.send(mailbox, "Set a new password", "reset", reset=link(mailbox, path), account=user)
