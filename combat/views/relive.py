"""Stepping through a fight: one of a campaign's own, or a ruleset's example, which needs no account."""

import re
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_http_methods, require_safe

from accounts.models import Seat
from combat.live import journal
from combat.models.table import Table
from combat.screens.relive import ReliveSteps, RenderedStep, example_steps
from combat.services.core.errors import Refused
from combat.services.rulesets import RULESETS

from .decorators import seated


def _stepper(request: HttpRequest, stills: ReliveSteps | list[RenderedStep]) -> dict[str, Any]:
    """A step that isn't there gives the nearest, because an undo can shorten a story under a link to it."""
    asked, count = request.GET.get("step", "1"), len(stills)
    number = int(asked) if re.fullmatch(r"[0-9]{1,9}", asked) else 0
    step = min(max(number, 1), count)
    problem = "" if step == number else f"There is no step “{asked[:20]}”: they go from 1 to {count}."
    return {"still": stills[step - 1], "step": step, "count": count, "problem": problem}


def open_or_close(request: HttpRequest, seat: Seat, fight: str) -> HttpResponse:
    if not seat.is_gm:
        raise PermissionDenied("Only the GM can do that.")
    try:
        with transaction.atomic():
            table = Table.load(seat.campaign_id, lock=True)
            encounter = get_object_or_404(table.campaign.encounters, key=fight)
            journal.open_to_all(
                table, journal.Author.at(table, seat), encounter, request.POST.get("do") == "open"
            )
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect(request.get_full_path())


@require_http_methods(["GET", "HEAD", "POST"])
@gzip_page
@seated
def relive(request: HttpRequest, seat: Seat, fight: str) -> HttpResponse:
    if request.method == "POST":
        return open_or_close(request, seat, fight)
    table = Table.load(seat.campaign_id)
    encounter = get_object_or_404(table.campaign.encounters, key=fight)
    context = {"seat": seat, "fight": encounter, "over": table.is_over(encounter), "ruleset": table.ruleset}
    return render(
        request, "relive/fight.html", context | _stepper(request, ReliveSteps(table, encounter, seat))
    )


@require_safe
@gzip_page
def example(request: HttpRequest, ruleset: str) -> HttpResponse:
    if ruleset not in RULESETS or not (RULESETS[ruleset].demo and RULESETS[ruleset].scripts):
        raise Http404
    title, stills = example_steps(ruleset)
    context = {"title": title, "ruleset": RULESETS[ruleset]}
    return render(request, "relive/example.html", context | _stepper(request, stills))
