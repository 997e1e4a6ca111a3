"""Slows the guessing of passwords, and the making of seats and accounts."""

import hashlib
from contextlib import suppress

from django.conf import settings
from django.core.cache import BaseCache, cache, caches
from django.http import HttpRequest
from redis import RedisError

from accounts.addresses import visitor_address
from accounts.models import fold

WINDOW_MINUTES = 5
TRIES_PER_NAME = 10
TRIES_PER_SOURCE = 50
JOINS_PER_INVITATION = 50
_HOUR = 60


def allow(request: HttpRequest, username: str) -> bool:
    """Count an attempt. It counts before the password is checked, so a burst gains nothing."""
    return (
        _count(f"sign-in:{_source(request)}", WINDOW_MINUTES) <= TRIES_PER_SOURCE
        and _count(_name_key(request, username), WINDOW_MINUTES) <= TRIES_PER_NAME
    )


def forgive(request: HttpRequest, username: str) -> None:
    key = _name_key(request, username)
    caches["local"].delete(key)
    with suppress(RedisError):
        cache.delete(key)


def refuse_newcomer(request: HttpRequest, invitation: str = "") -> str:
    """Count a new seat or account. Gives the reason if it is one too many."""
    if _count(f"newcomer:{_source(request)}", _HOUR) > settings.NEWCOMERS_PER_HOUR:
        return "Too many people have joined from your address. Try again in an hour."
    if invitation and _count(f"invitation:{_digest(invitation)}", _HOUR) > JOINS_PER_INVITATION:
        return "Too many people have used this invitation. Try again in an hour, or ask the GM for a new one."
    return ""


def _source(request: HttpRequest) -> str:
    # A tunnel's visitors may all come from loopback. The scheme keeps them from locking out the GM at home.
    return f"{request.scheme}:{visitor_address(request)}"


def _name_key(request: HttpRequest, username: str) -> str:
    return f"sign-in:{_source(request)}:{_digest(fold(username))}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _count(key: str, minutes: int) -> int:
    """This process keeps a count of its own too, which holds while Redis is down."""
    own = _count_in(caches["local"], key, minutes * 60)
    try:
        return _count_in(cache, key, minutes * 60)
    except RedisError:
        return own


def _count_in(store: BaseCache, key: str, seconds: int) -> int:
    store.add(key, 0, seconds)
    try:
        count = store.incr(key)
    except ValueError:  # it expired just now
        return 1
    if count == 1:
        # Redis revives a key that expires during incr, and gives it no expiry.
        store.touch(key, seconds)
    return count
