"""What people do with their own seat: move it to another device, or leave it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import group, seat_moves
from accounts.errors import RefusedError
from accounts.models import Seat
from accounts.share_links import share_url
from combat.services.core.errors import Refused

from .decorators import get_or_post, open_table, seated


@get_or_post
@seated
def move(request: HttpRequest, seat: Seat) -> HttpResponse:
    """Make a link that moves a guest's seat. With an account, one signs in on the other device."""
    asked = request.method == "POST" and seat.user.is_guest
    link = share_url(request, seat_moves.create_link(seat, seat)) if asked else ""
    return render(request, "campaigns/move.html", {"seat": seat, "link": link})


@get_or_post
@seated
def leave(request: HttpRequest, seat: Seat) -> HttpResponse:
    if request.method == "POST":
        try:
            with open_table(seat.campaign_id, lock=True) as table:
                group.remove(table.seat(seat.pk, seat.user_id))
        except (Refused, RefusedError) as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, f"You have left “{seat.campaign.name}”.")
            return redirect("home")
    return render(request, "campaigns/leave.html", {"seat": seat, "needed": group.is_last_gm(seat)})
