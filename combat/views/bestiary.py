"""A GM's own foes, for the ruleset of the campaign that they are in."""

from itertools import count

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import Seat
from combat.bestiary import beasts_of, matching
from combat.forms.sheet_layout import Fields, sheets_of
from combat.models import Beast
from combat.services.scene import LONGEST_NAME, clean_text

from .editing import edit, get_or_post
from .seated import gm_only

MOST_SHOWN = 200


def _beasts(seat: Seat) -> QuerySet[Beast]:
    return beasts_of(seat.user, seat.campaign.ruleset)


def _duplicate(original: Beast, beasts: QuerySet[Beast]) -> Beast:
    taken = set(beasts.values_list("name", flat=True))
    endings = (" (copy)" if number == 1 else f" (copy {number})" for number in count(1))
    names = (original.name[: LONGEST_NAME - len(ending)] + ending for ending in endings)
    name = next(name for name in names if name not in taken)
    sheet = {**original.sheet, "name": name}
    return Beast.objects.create(owner=original.owner, ruleset=original.ruleset, name=name, sheet=sheet)


@get_or_post
@gm_only
def bestiary(request: HttpRequest, seat: Seat) -> HttpResponse:
    beasts = _beasts(seat)
    if request.method == "POST":
        chosen = beasts.filter(key=clean_text(request.POST.get("which", ""))).first()
        if chosen is None:
            messages.error(request, "That foe is gone.")
        elif request.POST.get("do") == "duplicate":
            return redirect("beast", seat.campaign.key, _duplicate(chosen, beasts).key)
        elif request.POST.get("do") == "delete":
            chosen.delete()
            messages.success(request, f"{chosen.name} is deleted.")
        return redirect("bestiary", seat.campaign.key)
    search = clean_text(request.GET.get("q", ""))[:LONGEST_NAME]
    beasts = matching(beasts, search)
    layout = sheets_of(seat.campaign.ruleset).npc
    listed = [(each, layout.describe(each.sheet)) for each in beasts[:MOST_SHOWN]]
    page = {"seat": seat, "tab": "bestiary", "listed": listed, "search": search, "found": beasts.count()}
    return render(request, "sheets/bestiary.html", page)


@get_or_post
@gm_only
def beast(request: HttpRequest, seat: Seat, which: str = "") -> HttpResponse:
    ruleset = seat.campaign.ruleset
    found = get_object_or_404(_beasts(seat), key=which) if which else Beast(owner=seat.user, ruleset=ruleset)

    def save(sheet: Fields) -> None:
        found.name, found.sheet = sheet["name"], sheet
        found.save()

    layout = sheets_of(ruleset).npc
    return edit(request, seat, layout, found.sheet, save, tab="bestiary", heading=found.name or "New foe")
