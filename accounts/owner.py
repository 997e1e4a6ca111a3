"""The one-time link that makes the owner's account."""

from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from accounts.errors import DeadLinkError
from accounts.models import OwnerLink, User


def exists() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def setup_path() -> str | None:
    """Return the link's path, or None once there is an owner. It stays the same across restarts."""
    if exists():
        OwnerLink.objects.all().delete()
        return None
    link, _ = OwnerLink.objects.get_or_create(pk=1)
    return reverse("owner_setup", args=[link.secret])


def check(secret: str) -> None:
    link = OwnerLink.objects.first()
    if link is None or not constant_time_compare(link.secret, secret) or exists():
        raise DeadLinkError


@transaction.atomic
def claim(secret: str, user: User) -> None:
    """Save this user as the owner. Of several claims at once, only one gets to delete the link."""
    deleted, _ = OwnerLink.objects.filter(secret=secret).delete()
    if not deleted or exists():
        raise DeadLinkError
    user.is_superuser = True
    user.save()
