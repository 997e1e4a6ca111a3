"""The weapons, spells, feats and conditions that a GM authors."""

from django.contrib import messages
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import Seat
from combat.forms.sheet_layout import Fields, sheets_of
from combat.models import Lore
from combat.services.errors import Malformed

from .editing import edit, get_or_post
from .seated import gm_only


def _noun(kind: str) -> str:
    return Lore.Kind(kind).label.lower()


def _start_from(seat: Seat, kind: str, data: Fields) -> None:
    """A condition that the entry bears joins the rulebook too, for others to use."""
    seat.campaign.lore.get_or_create(kind=kind, name=data["name"], defaults={"data": data})
    if borne := data.get("grants"):
        _start_from(seat, Lore.Kind.CONDITION, borne)


@get_or_post
@gm_only
def rulebook(request: HttpRequest, seat: Seat) -> HttpResponse:
    sheets, lore = sheets_of(seat.campaign.ruleset), list(seat.campaign.lore.all())
    held = {(each.kind, each.name) for each in lore}
    examples = [(kind, data) for kind, data in sheets.examples if (kind, data["name"]) not in held]
    if request.method == "POST":
        for kind, data in examples:
            if data["name"] == request.POST.get("example"):
                _start_from(seat, kind, data)
                messages.success(request, f"{data['name']} is in the rulebook. Open it to make it your own.")
        for each in lore:
            if str(each.pk) == request.POST.get("delete"):
                each.delete()
                messages.success(request, f"{each.name} is deleted. Sheets keep their copies.")
        return redirect("rulebook", seat.campaign.key)
    chapters = [
        (kind, _noun(kind), [(each, layout.describe(each.data)) for each in lore if each.kind == kind])
        for kind, layout in sheets.lore.items()
    ]
    page = {"seat": seat, "tab": "rulebook", "chapters": chapters, "examples": examples}
    return render(request, "sheets/rulebook.html", page)


@get_or_post
@gm_only
def entry(request: HttpRequest, seat: Seat, kind: str, number: int | None = None) -> HttpResponse:
    layout = sheets_of(seat.campaign.ruleset).lore.get(kind)
    if layout is None:
        raise Http404
    found = Lore(campaign=seat.campaign, kind=kind)
    if number is not None:
        found = get_object_or_404(seat.campaign.lore, kind=kind, pk=number)

    def save(data: Fields) -> None:
        found.name, found.data = data["name"], data
        try:
            found.save()
        except IntegrityError:
            raise Malformed(
                f"The rulebook has a {_noun(kind)} called {found.name} already.", "name"
            ) from None

    heading = found.name or f"New {_noun(kind)}"
    return edit(request, seat, layout, found.data, save, tab="rulebook", heading=heading)
