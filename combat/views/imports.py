"""The import page: a file or pasted text, its preview, and the saving of it."""

from dataclasses import dataclass
from pathlib import PurePath

from django.contrib import messages
from django.core.cache import cache
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from accounts.models import Seat, new_key
from combat import importing
from combat.importers import files
from combat.importers.result import Imported
from combat.live import broadcast
from combat.models import Preparation
from combat.models.table import Table
from combat.services.errors import Malformed, Refused
from combat.services.rulesets import RULESETS
from combat.services.scene import LONGEST_TITLE, clean_text

from .seated import gm_only

_PREVIEW_SECONDS = 2 * 60 * 60


@dataclass
class _Preview:
    """Held in the cache until it is confirmed, one for each seat."""

    token: str
    imported: Imported
    title: str
    pasted: str


def _cache_key(seat: Seat) -> str:
    return f"import:{seat.pk}"


def _read(request: HttpRequest, seat: Seat) -> _Preview:
    uploads, pasted = request.FILES.getlist("file"), request.POST.get("pasted", "")
    if not uploads and not pasted.strip():
        raise Malformed("choose a file, or paste a table")
    data = uploads[0].read(files.LARGEST_FILE + 1) if uploads else pasted.encode(errors="replace")
    own = RULESETS[seat.campaign.ruleset]
    imported = files.read(data, own.name)
    if imported.ruleset and imported.ruleset != own.name:
        raise Malformed(f"this is for {RULESETS[imported.ruleset].title}, and the campaign plays {own.title}")
    picture = (imported.map or {}).get("picture")
    if picture and not seat.campaign.pictures.filter(key=picture).exists():
        imported.left_out.append("The map's picture, which a scene file doesn't hold.")
    if uploads and pasted.strip():
        imported.left_out.append("The pasted text, because a file was chosen too.")
    title = clean_text(PurePath(uploads[0].name or "").stem) if uploads else ""
    return _Preview(new_key(), imported, title[:LONGEST_TITLE] or "A map", pasted)


def _target(request: HttpRequest, seat: Seat) -> Preparation | None:
    key = clean_text(request.GET.get("preparation", ""))
    return get_object_or_404(seat.campaign.preparations, key=key) if key else None


def _choices(request: HttpRequest) -> list[str]:
    """The page's script sends them as one field, because a request may have only so many."""
    return [choice for field in request.POST.getlist("as") for choice in field.split(",")]


@transaction.atomic
def _save(request: HttpRequest, seat: Seat, preview: _Preview) -> str:
    """Gives the page to go to, under the table's URL."""
    table, imported = Table.load(seat.campaign_id, lock=True), preview.imported
    # Taken under the lock, so that a double click saves once.
    if not cache.delete(_cache_key(seat)):
        return "characters/" if imported.kind != "map" else "encounters/"
    if imported.kind == "map":
        title = clean_text(request.POST.get("title", ""))[:LONGEST_TITLE] or preview.title
        return f"encounters/{importing.save_map(table, imported, title, _target(request, seat)).key}/map/"
    choices, offers = _choices(request), importing.offers(table, seat, imported)
    if len(choices) != len(offers) or any(a not in b.options for a, b in zip(choices, offers, strict=True)):
        raise Refused("Choose what becomes of each combatant.")
    if preparation := importing.save_combatants(table, seat, imported, choices):
        return f"encounters/{preparation.key}/"
    return "characters/" if importing.PC in choices else "bestiary/"


def _show(request: HttpRequest, seat: Seat, preview: _Preview | None, error: str = "") -> HttpResponse:
    context = {"seat": seat, "tab": "import", "target": _target(request, seat), "error": error}
    if preview is None:
        context["pasted"] = request.POST.get("pasted", "")
        return render(request, "imports/choose.html", context, status=400 if error else 200)
    cache.set(_cache_key(seat), preview, _PREVIEW_SECONDS)
    offers = importing.offers(Table.load(seat.campaign_id), seat, preview.imported)
    context |= {"preview": preview, "offers": offers, "labels": importing.LABELS, "chosen": _choices(request)}
    context["is_encounter"] = importing.is_encounter(preview.imported)
    return render(request, "imports/preview.html", context, status=400 if error else 200)


@require_http_methods(["GET", "HEAD", "POST"])
@gm_only
def page(request: HttpRequest, seat: Seat) -> HttpResponse:
    if request.method != "POST" or "back" in request.POST:
        return _show(request, seat, None)
    if "token" not in request.POST:
        try:
            return _show(request, seat, _read(request, seat))
        except Malformed as error:
            return _show(request, seat, None, f"Nothing was imported: {error}.")
    preview = cache.get(_cache_key(seat))
    if preview is None or preview.token != request.POST["token"]:
        return _show(request, seat, None, "That preview was imported already, or has lapsed.")
    try:
        onward = _save(request, seat, preview)
    except (Malformed, Refused) as error:
        return _show(request, seat, preview, f"Nothing was imported. {error}")
    broadcast.announce(seat.campaign_id)
    messages.success(request, "Imported.")
    return redirect(reverse("table", args=[seat.campaign.key]) + onward)
