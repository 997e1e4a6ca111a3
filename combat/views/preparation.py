"""The page on which a GM prepares one encounter."""

import re
from urllib.parse import urlencode

from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods

from accounts.models import Seat
from combat.encounters import lifecycle, scene_builder
from combat.encounters.bestiary import bestiary_entries, search_entries
from combat.forms.preparation import PreparationForm
from combat.forms.simulation import SimulationForm
from combat.live import broadcast
from combat.models import BestiaryEntry, Preparation
from combat.models.table import Table
from combat.services.core.errors import Refused
from combat.services.core.scene_file import clean_text
from combat.services.core.wording import listed
from combat.simulations import queue

from .decorators import gm_only

_MOST_SHOWN = 30


def _add(request: HttpRequest, form: PreparationForm, beasts: QuerySet[BestiaryEntry], key: str) -> None:
    beast = beasts.filter(key=key).first()
    if key and beast is None:
        raise Refused("That NPC is no longer in your bestiary.")
    names = form.add({**beast.sheet, "name": beast.name}) if beast else form.add_by_level()
    form.check()
    messages.success(request, f"Added {listed(names)}.")


def _act(request: HttpRequest, seat: Seat, table: Table, prepared: Preparation, form: PreparationForm) -> str:
    """Do what the button asks, and give the address to go on to."""
    action, _, subject = clean_text(request.POST.get("do", "")).partition(":")
    if action == "add" or (action == "enter" and form.cleaned_data["name"]):
        _add(request, form, bestiary_entries(seat.user, table.ruleset.name), subject)
    elif action == "remove":
        form.remove(subject)
    elif action in ("blank", "no-map"):
        form.set_map(blank=action == "blank")
    form.check()
    prepared.save()
    table_url = reverse("table", args=[seat.campaign.key])
    if action == "start":
        lifecycle.start_fight(table, seat, prepared, request.POST.get("replaces", ""))
        broadcast.announce(seat.campaign_id)
    elif action == "test":
        queue.enqueue(table, prepared, SimulationForm(request.POST).options())
    elif action in ("save", "export", "leave"):
        messages.success(request, "The encounter is saved.")
    elsewhere = {
        "start": table_url,
        "test": f"{request.path}test/",
        "result": f"{request.path}test/",
        "export": f"{request.path}?export",
        "leave": subject if url_has_allowed_host_and_scheme(subject, None) else request.path,
        "draw": f"{request.path}map/",
        "import": f"{table_url}import/?preparation={prepared.key}",
    }
    kept = ["search", "count"] if action in ("search", "enter") else ["search"]
    # An NPC that is typed but not added yet waits in the address.
    if form.cleaned_data["name"] and action != "enter" and (action, subject) != ("add", ""):
        kept += ["name", "level"]
    query = urlencode({name: form.cleaned_data[name] for name in kept if form.cleaned_data[name]})
    anchor = {"blank": "#ground", "no-map": "#ground", "save": ""}.get(action, "#npcs")
    return elsewhere.get(action, f"{request.path}{query and '?'}{query}{anchor}")


@require_http_methods(["GET", "HEAD", "POST"])
@gm_only
def page(request: HttpRequest, seat: Seat, preparation: str) -> HttpResponse:
    sent = request.POST if request.method == "POST" else None
    search = clean_text((sent or request.GET).get("search", ""))[:200]
    # “4 × Guard” is a search and a count in one.
    counted = re.fullmatch(r"([0-9]{1,3}) ?(?:[×*]|[xX] ) ?(.*)", search)
    with transaction.atomic():
        table = Table.load(seat.campaign_id, lock=sent is not None)
        prepared = get_object_or_404(table.campaign.preparations, key=preparation)
        form = PreparationForm(
            sent, prepared, scene_builder.load_participants(prepared), counted[2] if counted else search
        )
        try:
            with transaction.atomic():
                if form.apply():
                    return HttpResponseRedirect(_act(request, seat, table, prepared, form))
        except Refused as refusal:
            form.add_error(None, str(refusal))
            table = Table.load(seat.campaign_id)
            prepared.refresh_from_db()
    form.initial["count"], search = counted.groups() if counted else (request.GET.get("count", 1), search)
    form.initial.update(
        {name: clean_text(request.GET[name]) for name in ("name", "level") if name in request.GET}
    )
    beasts = search_entries(bestiary_entries(seat.user, table.ruleset.name), search)
    trial = queue.latest(prepared)
    context = {
        "seat": seat,
        "tab": "encounters",
        "prepared": prepared,
        "form": form,
        "trial": trial,
        "trial_form": SimulationForm(sent if sent and "runs" in sent else None, trial),
        "beasts": beasts[:_MOST_SHOWN],
        "unshown": max(0, beasts.count() - _MOST_SHOWN),
        "fight": table.open_fight and table.open_fight.encounter,
    }
    return render(request, "encounters/preparation.html", context)
