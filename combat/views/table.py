"""The table, and the routes that stand in for its socket."""

from contextlib import suppress

from asgiref.sync import async_to_sync
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_GET, require_POST
from redis import RedisError

from accounts.links import only_local, share_url
from accounts.models import Seat
from combat.forms.orders import LARGEST_ORDER
from combat.live import broadcast, presence
from combat.live.frames import frame
from combat.live.orders import Chair, Receipt, carry_out
from combat.models import Entry
from combat.models.table import Table
from combat.screens.chronicle import Chronicle
from combat.screens.table import view_of
from combat.screens.view import POLLING, Shown

from .seated import seated


def invitation(request: HttpRequest, seat: Seat) -> dict[str, object]:
    link = share_url(request, reverse("join", args=[seat.campaign.invitation])) if seat.is_gm else ""
    return {"invitation": link, "only_local": seat.is_gm and only_local(request)}


@require_GET
@ensure_csrf_cookie
@seated
def page(request: HttpRequest, seat: Seat) -> HttpResponse:
    table = Table.load(seat.campaign_id)
    view, shown = view_of(table, seat, broadcast.present_at(table)), Shown()
    shown.advance(view)
    context = {"seat": seat, "campaign": table.campaign, "view": view, "mark": shown.mark}
    return render(request, "table/page.html", {**context, **invitation(request, seat)})


def _frame(table: Table, seat: Seat, mark: str, receipt: Receipt | None = None) -> HttpResponse:
    shown = Shown.from_mark(mark)
    html = shown.advance(view_of(table, seat, broadcast.present_at(table)))
    return HttpResponse(frame(shown, html or "", receipt), content_type="text/plain; charset=utf-8")


@require_GET
@seated
def poll(request: HttpRequest, seat: Seat) -> HttpResponse:
    with suppress(RedisError):
        if presence.note(seat.pk, POLLING):
            broadcast.announce(seat.campaign_id)
    return _frame(Table.load(seat.campaign_id), seat, request.GET.get("mark", ""))


@require_POST
@seated
def order(request: HttpRequest, seat: Seat) -> HttpResponse:
    fields = {name: request.POST.get(name, "") for name in request.POST}
    if sum(len(name) + len(value) for name, value in fields.items()) > LARGEST_ORDER:
        receipt = Receipt(
            fields.get("id", "")[:40], False, f"That is more than {LARGEST_ORDER:,} characters."
        )
    else:
        receipt = carry_out(Chair.of(seat), fields)
    table = receipt.table or Table.load(seat.campaign_id)
    if receipt.ok:
        async_to_sync(broadcast.push)(broadcast.views_for_all(table))
    return _frame(table, seat, fields.get("mark", ""), receipt)


@require_GET
@seated
def earlier(request: HttpRequest, seat: Seat) -> HttpResponse:
    table = Table.load(seat.campaign_id)
    entries = (
        Entry.objects.filter(encounter=table.running.encounter) if table.running else Entry.objects.none()
    )
    first = get_object_or_404(entries, key=request.GET.get("before", "").replace("\0", ""))
    if not (first.parent and table.running):
        return HttpResponse("")
    chronicle = Chronicle(table, table.running, seat, entries.get(key=first.parent))
    return HttpResponse(chronicle.earlier + "".join(html for _, html in chronicle.entries))
