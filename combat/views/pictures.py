"""Serves portraits and maps' pictures, to their campaign's members only."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from combat.models import Picture


@require_safe
@cache_control(private=True, max_age=365 * 24 * 60 * 60, immutable=True)
def picture(request: HttpRequest, key: str) -> HttpResponse:
    # An imported campaign keeps its pictures' keys, so several may match.
    found = Picture.objects.filter(key=key, campaign__seats__user_id=request.user.pk or 0).first()
    if found is None:
        raise Http404
    return HttpResponse(bytes(found.data), content_type="image/webp")
