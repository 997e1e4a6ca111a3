"""The page of an encounter's test: its progress, and then its results."""

from contextlib import suppress
from typing import Any

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from accounts.models import Seat
from combat.forms.simulation import SimulationForm
from combat.models import Simulation
from combat.models.table import Table
from combat.screens import simulation as screen
from combat.services.core.errors import Refused
from combat.services.core.wording import counted, listed
from combat.services.rulesets import RULESETS
from combat.simulations import queue, runner

from .decorators import gm_only


def _progress(trial: Simulation | None) -> dict[str, Any]:
    if trial is None or not trial.unfinished:
        return {"finished": True}
    if trial.status == Simulation.Status.QUEUED:
        ahead = queue.count_ahead(trial)
        words = f"Waiting behind {counted(ahead, 'other test')}…" if ahead else "Starting…"
        return {"finished": False, "done": 0, "words": words}
    tally = trial.read_tally()
    done = tally.runs if tally else 0
    return {"finished": False, "done": done, "words": f"{done:,} of {trial.runs:,} fought"}


@require_GET
@gm_only
def progress(request: HttpRequest, seat: Seat, preparation: str) -> HttpResponse:
    prepared = seat.campaign.preparations.only("pk", "campaign").filter(key=preparation).first()
    return JsonResponse(_progress(queue.latest(prepared) if prepared else None))


@require_http_methods(["GET", "HEAD", "POST"])
@gm_only
def page(request: HttpRequest, seat: Seat, preparation: str) -> HttpResponse:
    if not RULESETS[seat.campaign.ruleset].bots:
        raise Http404
    prepared = get_object_or_404(seat.campaign.preparations, key=preparation)
    sent, refusal = request.POST if request.method == "POST" else None, ""
    if sent is not None:
        try:
            with transaction.atomic():
                table = Table.load(seat.campaign_id, lock=True)
                prepared = get_object_or_404(table.campaign.preparations, key=preparation)
                if sent.get("do") == "cancel":
                    queue.cancel(prepared)
                else:
                    queue.enqueue(table, prepared, SimulationForm(sent).options())
            return redirect(request.path)
        except Refused as error:
            refusal = str(error)
    table, trial = Table.load(seat.campaign_id), Simulation.objects.filter(preparation=prepared).first()
    form, caveats = SimulationForm(sent, trial), None
    if trial:
        with suppress(Refused):
            caveats = queue.find_caveats(table, prepared, trial)
    context = {
        "seat": seat,
        "tab": "encounters",
        "prepared": prepared,
        "form": form,
        # A field's own error stands beside it.
        "refusal": "" if form.errors else refusal,
        "trial": trial,
        "progress": _progress(trial),
        "tally": trial.read_tally() if trial and not trial.unfinished else None,
        "screen": screen,
        "caveats": caveats,
        "worn": listed(caveats.worn) if caveats else "",
        "tactics": table.ruleset.require_bots().tactics,
        "minutes": runner.LONGEST_SECONDS // 60,
    }
    return render(request, "encounters/simulation.html", context)
