"""Mailing a link for a new password to the address that its account last confirmed for notices."""

from contextlib import suppress
from typing import Any

from django.dispatch import receiver

from accounts import rate_limits
from accounts.models import User
from accounts.signals import password_reset_requested

from . import mail
from .base import DeliveryError, absolute_url


@receiver(password_reset_requested)
def send_reset_link(user: User, path: str, **kwargs: Any) -> None:
    """Mail the link. Whoever asks is unverified, so they choose no part of it and see no failure."""
    mailbox = mail.mailboxes().filter(user=user, confirmed=True).order_by("asked").last()
    if mailbox and rate_limits.allow({f"reset for {user.pk}": 3, "reset": 100}, rate_limits.HOUR):
        with suppress(DeliveryError):
            mail.send(mailbox, "Set a new password", "reset", reset=absolute_url(mailbox, path), account=user)
