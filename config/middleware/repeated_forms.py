"""Middleware that carries out each sent form once, however often its request arrives."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from asgiref.sync import async_to_sync, iscoroutinefunction, sync_to_async
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from accounts.repeated_forms import TOKEN, ResponseLostError, SentForm
from combat.live.db_errors import DATABASE_ERRORS

from .database_errors import unavailable_page

# Names the draft that was just saved, so that static/js/form-drafts.js can drop its copy.
SAVED_COOKIE = "ticktable_saved"

View = Callable[[HttpRequest], HttpResponse]


def _respond_first(request: HttpRequest, form: SentForm, get_response: View) -> HttpResponse:
    response, draft = get_response(request), request.POST.get("draft", "")
    if response.status_code == 302 and re.fullmatch(r"[0-9a-z]{1,40}", draft):
        response.set_cookie(SAVED_COOKIE, draft, max_age=settings.SESSION_COOKIE_AGE, samesite="Lax")
    # The view's work is done, so a failure to record it must not hide its response.
    with suppress(*DATABASE_ERRORS):
        if response.status_code in (403, 404) or response.status_code >= 500:
            form.release()
        else:
            form.record(response, request.user.pk if hasattr(request, "user") else None)
    return response


def _respond_once(request: HttpRequest, get_response: View) -> HttpResponse:
    try:
        has_token = TOKEN in request.POST
    except RequestDataTooBig:
        # A route that takes a file admits a larger body, but not more text.
        return HttpResponse(render_to_string("413.html", {"megabytes": 0}), status=413)
    # The table's presses send the token as a header, and have ids of their own.
    if not has_token or settings.CSRF_COOKIE_NAME not in request.COOKIES:
        return get_response(request)
    form = SentForm(request)
    try:
        earlier = form.claim()
    except ResponseLostError:
        return HttpResponse(render_to_string("409.html"), status=409, headers={"Cache-Control": "no-store"})
    except DATABASE_ERRORS as error:
        return unavailable_page(error)
    return earlier or _respond_first(request, form, get_response)


async def _uncancellable(work: Awaitable[HttpResponse]) -> HttpResponse:
    """Finish the work even if Django cancels it, as it does when a second tap hangs up on the first."""
    task = asyncio.ensure_future(work)
    while not task.done():
        with suppress(asyncio.CancelledError):
            await asyncio.shield(task)
    return task.result()


class SubmissionMiddleware(MiddlewareMixin):
    """Gives a repeat the first response. It wraps sessions, CSRF and messages, to repeat their cookies."""

    get_response: Any

    def __call__(self, request: HttpRequest) -> Any:
        if request.method != "POST":
            return self.get_response(request)
        if iscoroutinefunction(self):
            return _uncancellable(sync_to_async(_respond_once)(request, async_to_sync(self.get_response)))
        return _respond_once(request, self.get_response)
