"""Every page of a campaign begins by finding the visitor's seat."""

from collections.abc import Callable
from functools import wraps

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from accounts.models import Seat

# Called with the request, the seat, and the route's other arguments.
SeatView = Callable[..., HttpResponse]


def seated(view: SeatView) -> SeatView:
    """An outsider gets the same answer whether or not the campaign exists."""

    @never_cache
    @wraps(view)
    def checked(request: HttpRequest, key: str, **more: object) -> HttpResponse:
        seats = Seat.objects.select_related("campaign")
        seat = seats.filter(campaign__key=key, user_id=request.user.pk or 0).first()
        return view(request, seat, **more) if seat else render(request, "campaigns/no_seat.html", status=403)

    return checked


def gm_only(view: SeatView) -> SeatView:
    @wraps(view)
    def checked(request: HttpRequest, seat: Seat, **more: object) -> HttpResponse:
        if not seat.is_gm:
            raise PermissionDenied("Only the GM can open this page.")
        return view(request, seat, **more)

    return seated(checked)
