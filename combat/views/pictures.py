"""Serves portraits and maps' pictures, to their campaign's members only."""

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

from combat.models import Picture
from combat.pictures import CONTENT_TYPE

_A_YEAR = 365 * 24 * 60 * 60


@require_safe
def picture(request: HttpRequest, key: str) -> HttpResponse:
    found = Picture.objects.filter(key=key, campaign__seats__user_id=request.user.pk or 0).first()
    if found is None:
        raise Http404
    response = HttpResponse(bytes(found.data), content_type=CONTENT_TYPE)
    patch_cache_control(response, private=True, max_age=_A_YEAR, immutable=True)
    return response
