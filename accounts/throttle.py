"""Slows the guessing of passwords."""

import hashlib

from django.core.cache import cache
from django.http import HttpRequest

from accounts.models import fold

WINDOW_MINUTES = 5
TRIES_PER_NAME = 10
TRIES_PER_SOURCE = 50


def allow(request: HttpRequest, username: str) -> bool:
    """Count an attempt. It counts before the password is checked, so a burst gains nothing."""
    source, name = _keys(request, username)
    return _count(source) <= TRIES_PER_SOURCE and _count(name) <= TRIES_PER_NAME


def forgive(request: HttpRequest, username: str) -> None:
    cache.delete(_keys(request, username)[1])


def _keys(request: HttpRequest, username: str) -> tuple[str, str]:
    # A tunnel's visitors all come from loopback. The scheme keeps them from locking out the GM at home.
    source = f"sign-in:{request.scheme}:{request.META.get('REMOTE_ADDR')}"
    return source, f"{source}:{hashlib.sha256(fold(username).encode()).hexdigest()}"


def _count(key: str) -> int:
    cache.add(key, 0, WINDOW_MINUTES * 60)
    try:
        count = cache.incr(key)
    except ValueError:  # it expired just now
        return 1
    if count == 1:
        # Redis revives a key that expires during incr, and gives it no expiry.
        cache.touch(key, WINDOW_MINUTES * 60)
    return count
