"""`GET /healthz`, for monitors and load balancers."""

import os

from django.core.cache import caches
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.middleware.common import CommonMiddleware
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import Submission, new_secret
from combat.live import db_errors

# More than a command writes, so that the probe fails first.
_PROBE_BYTES, _PROBE_SECONDS = 64 * 1024, 5


def _probe_write() -> None:
    """Write a row and delete it, because only a commit shows whether the database can grow."""
    try:
        with db_errors.short_transaction():
            row = Submission.objects.create(key=new_secret(), response=os.urandom(_PROBE_BYTES))
        with db_errors.short_transaction():
            row.delete()
    except db_errors.DATABASE_ERRORS as error:
        db_errors.classify(error)


@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        # Anyone can ask, so the writes are spaced out.
        if caches["local"].add("health-probe", True, _PROBE_SECONDS):
            _probe_write()
    except Error:
        return HttpResponse("The database does not answer.\n", status=503, content_type="text/plain")
    if db_errors.seen_recently(db_errors.FULL):
        return HttpResponse("The database is full.\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")


class CommonMiddlewareExceptHealth(CommonMiddleware):
    """Skips the check of the Host header for /healthz: monitors call by whatever address they have."""

    def process_request(self, request: HttpRequest) -> HttpResponsePermanentRedirect | None:
        return None if request.path_info == "/healthz" else super().process_request(request)
