"""The map in words, for the dialog that asks for it."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from accounts.models import Seat
from combat.models.table import Table
from combat.presses.context import build_context
from combat.rulesets.registry import WEB_RULESETS
from combat.screens.parts import render

from .decorators import seated


@require_GET
@seated
def describe(request: HttpRequest, seat: Seat) -> HttpResponse:
    table, description = Table.load(seat.campaign_id), None
    if table.current:
        description = WEB_RULESETS[table.ruleset.name].describe_map(
            build_context(table, table.current, seat), request.GET.get("who", "")
        )
    return HttpResponse(render("table/accessibility:map_description", description))
