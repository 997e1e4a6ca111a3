"""A record of each form that was sent, so that a repeat gets the first response and does nothing more.

Django masks its CSRF token afresh for every form that it renders, so the token tells one form from all
others. A repeat has the same token, address and contents.
"""

import json
import time
import zlib
from base64 import urlsafe_b64encode
from datetime import timedelta
from hashlib import sha256

import msgspec
from cryptography.fernet import Fernet
from django.conf import settings
from django.db.models.functions import Length
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from .models import Submission, User

TOKEN = "csrfmiddlewaretoken"
# A form with this field counts once even if it is sent again with other contents.
SINGLE_USE = "single_use"
LONGEST_WAIT = timedelta(seconds=45)
PAGES_KEPT = timedelta(days=1)
# Short, because anyone can send the sign-in form as often as they like.
ANONYMOUS_KEPT = timedelta(minutes=10)
# A stored redirect is smaller than this, and is kept for good.
_SMALLEST_PAGE = 2000
_POLL_SECONDS = 0.1

# Claims that failed, and that the database was in no state to delete.
_abandoned: set[str] = set()


class ResponseLostError(Exception):
    """The form was sent before, and its response can't be given again."""


class _StoredResponse(msgspec.Struct):
    status: int
    headers: dict[str, str]
    cookies: list[str]
    content: bytes
    # The browser's CSRF and session cookies, before the response and after it.
    browsers: list[list[str]]


def _browser_cookies(cookies: dict[str, str]) -> list[str]:
    return [cookies.get(name, "") for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)]


class SentForm:
    """One POST of a form. Its response may hold a secret, so it is encrypted by the request."""

    def __init__(self, request: HttpRequest) -> None:
        self._cookies = request.COOKIES
        files = [(name, each.name, each.size) for name, many in request.FILES.lists() for each in many]
        contents = [] if SINGLE_USE in request.POST else [sorted(request.POST.lists()), files]
        secret = sha256(
            json.dumps([request.POST[TOKEN], request.get_full_path(), contents]).encode()
        ).digest()
        self._key, self._cipher = sha256(secret).hexdigest(), Fernet(urlsafe_b64encode(secret))

    def claim(self) -> HttpResponse | None:
        """Wait for the first request's response. The first gets None, and must `record` or `release`."""
        while True:
            row, first = Submission.objects.get_or_create(key=self._key)
            if first or self._take_over():
                return None
            if row.response:
                return self._replay(bytes(row.response))
            if timezone.now() > row.sent + LONGEST_WAIT:
                raise ResponseLostError
            time.sleep(_POLL_SECONDS)

    def _take_over(self) -> bool:
        try:
            _abandoned.remove(self._key)
        except KeyError:
            return False
        return True

    def release(self) -> None:
        """Let the form be sent again, because it came to nothing."""
        try:
            Submission.objects.filter(key=self._key).delete()
        except Exception:
            _abandoned.add(self._key)
            raise

    def record(self, response: HttpResponse, user_id: int | None) -> None:
        after = self._cookies | {name: cookie.value for name, cookie in response.cookies.items()}
        cookies = [each.OutputString() for each in response.cookies.values()]
        browsers = [_browser_cookies(self._cookies), _browser_cookies(after)]
        stored = _StoredResponse(
            response.status_code, dict(response.items()), cookies, response.content, browsers
        )
        encrypted = self._cipher.encrypt(zlib.compress(msgspec.msgpack.encode(stored)))
        # A query, because the form may have deleted its sender.
        user = User.objects.filter(pk=user_id or 0).values("pk")
        Submission.objects.filter(key=self._key).update(response=encrypted, user=user)

    def _replay(self, encrypted: bytes) -> HttpResponse:
        stored = msgspec.msgpack.decode(
            zlib.decompress(self._cipher.decrypt(encrypted)), type=_StoredResponse
        )
        # Whoever uses this browser after a sign-out must not get the response.
        if _browser_cookies(self._cookies) not in stored.browsers:
            raise ResponseLostError
        response = HttpResponse(stored.content, status=stored.status, headers=stored.headers)
        for cookie in stored.cookies:
            response.cookies.load(cookie)
        return response


def clean_up() -> None:
    """Delete strangers' old submissions. Of users', drop old pages and keep the record of their sending."""
    Submission.objects.filter(user=None, sent__lt=timezone.now() - ANONYMOUS_KEPT).delete()
    old = Submission.objects.filter(sent__lt=timezone.now() - PAGES_KEPT)
    old.alias(size=Length("response")).filter(size__gte=_SMALLEST_PAGE).update(response=b"")
