"""The campaign's PCs, and their sheets."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.models import Seat
from combat.forms.sheet import sentence
from combat.live import awaiting, broadcast, journal
from combat.live import characters as live
from combat.models import Character, Picture
from combat.models.table import Table
from combat.pictures import LARGEST_FILE, PORTRAIT_SIDE, reencode
from combat.rulesets.registry import WEB_RULESETS
from combat.services.core.errors import Malformed, Refused
from combat.sheets.layout import Fields

from .decorators import seated
from .sheet_editor import check_name_is_free, edit, get_or_post, is_open_sheet

MOST_OF_A_PLAYER = 20


def _pcs(seat: Seat) -> QuerySet[Character]:
    return (
        seat.campaign.characters.filter(npc=False).select_related("seat", "portrait").defer("portrait__data")
    )


def _may_edit(seat: Seat, character: Character) -> bool:
    return seat.is_gm or (seat.role == Seat.Role.PLAYER and character.seat_id == seat.pk)


def _fighting(table: Table) -> set[str]:
    return set(table.ruleset.roster(table.open_fight.state)) if table.open_fight else set()


def _standing(table: Table, seat: Seat, character: Character) -> list[str]:
    sheets = WEB_RULESETS[table.campaign.ruleset].sheets
    return sheets.standing(sheets.pc.read(character.sheet), live.carried(table, character, seat.is_gm))


def _discard(portrait_id: int | None) -> None:
    if portrait_id and not Character.objects.filter(portrait_id=portrait_id).exists():
        Picture.objects.filter(pk=portrait_id).delete()


def _manage(request: HttpRequest, seat: Seat) -> str:
    table, action = Table.load(seat.campaign_id, lock=True), request.POST.get("do")
    chosen = [each for each in _pcs(seat) if action == "rest_all" or each.key == request.POST.get("who")]
    if not chosen:
        raise Refused("That character is gone.")
    if action in ("rest", "rest_all"):
        for each in chosen:
            live.rest(table, journal.Author.at(table, seat), each)
        return f"{chosen[0].name if action == 'rest' else 'Everyone'} has rested."
    if action != "delete":
        raise Refused("That button is unknown. Reload the page.")
    doomed = chosen[0]
    if doomed.key in _fighting(table):
        raise Refused(f"{doomed.name} is in the running fight. End it first.")
    for preparation in seat.campaign.preparations.all():
        cast = [each for each in preparation.cast if each.get("character") != doomed.key]
        if cast != preparation.cast:
            seat.campaign.preparations.filter(pk=preparation.pk).update(cast=cast)
    doomed.delete()
    _discard(doomed.portrait_id)
    return f"{doomed.name} is deleted."


@get_or_post
@seated
def characters(request: HttpRequest, seat: Seat) -> HttpResponse:
    if request.method == "POST":
        if not seat.is_gm:
            raise PermissionDenied("Only the GM can rest or delete a character.")
        try:
            with transaction.atomic():
                messages.success(request, _manage(request, seat))
            broadcast.announce(seat.campaign_id)
        except Refused as refusal:
            messages.error(request, str(refusal))
        return redirect("characters", seat.campaign.key)
    table, layout = Table.load(seat.campaign_id), WEB_RULESETS[seat.campaign.ruleset].sheets.pc
    listed = [
        (each, layout.describe(each.sheet), _standing(table, seat, each), _may_edit(seat, each))
        for each in _pcs(seat)
    ]
    page = {"seat": seat, "tab": "characters", "listed": listed, "fighting": _fighting(table)}
    return render(request, "sheets/characters.html", page)


def _portrait(request: HttpRequest, seat: Seat) -> Picture | None:
    if not (upload := request.FILES.get("portrait")):
        return None
    try:
        encoded = reencode(upload.read(LARGEST_FILE + 1), PORTRAIT_SIDE, square=True)
    except Malformed as error:
        raise Malformed(sentence(error.problem), "portrait") from None
    return Picture(campaign=seat.campaign, data=encoded.data, width=encoded.width, height=encoded.height)


def _names_in_fight(table: Table, seat: Seat, besides: str) -> list[str]:
    """Only as this seat sees them, so that a refusal gives away no hidden or masked foe."""
    if table.open_fight is None:
        return []
    viewer = table.viewer(seat)
    seen = table.ruleset.vitals(table.open_fight.seen_by(viewer, table.ruleset).state, viewer)
    return [each.name for who, each in seen.items() if who != besides]


def _to_save(table: Table, seat: Seat, who: str, name: str) -> Character:
    """Read again under the lock, since they may have changed hands while the sheet was open."""
    if who:
        found = _pcs(seat).filter(key=who).first()
        if found is None or not _may_edit(seat, found):
            raise Refused("This character is no longer yours to change.")
    elif not seat.is_gm and seat.characters.filter(npc=False).count() >= MOST_OF_A_PLAYER:
        raise Refused(f"A player may have {MOST_OF_A_PLAYER} characters at most.")
    else:
        found = Character(campaign=seat.campaign, npc=False, seat=None if seat.is_gm else seat)
    others = _pcs(seat).exclude(key=who).values_list("name", flat=True)
    check_name_is_free(name, found.name, others, "This campaign has a character")
    check_name_is_free(name, found.name, _names_in_fight(table, seat, who), "The fight has someone")
    return found


def _save(request: HttpRequest, seat: Seat, who: str, sheet: Fields) -> None:
    portrait, sheets = _portrait(request, seat), WEB_RULESETS[seat.campaign.ruleset].sheets
    table = Table.load(seat.campaign_id, lock=True)
    saved = _to_save(table, seat, who, sheet["name"])
    old_portrait = saved.portrait_id
    if portrait:
        portrait.save()
    if portrait or request.POST.get("no_portrait"):
        saved.portrait = portrait
    # Only if the GM changed it, so that a player who joined meanwhile keeps their character.
    handed_over = seat.is_gm and request.POST.get("player") != request.POST.get("was_player")
    if handed_over:
        saved.seat = table.players.get(request.POST.get("player", ""))
    old, new = sheets.pc.read(saved.sheet) if who else None, sheets.pc.read(sheet)
    if old == new:
        saved.save()
    else:
        saved.carried = sheets.carried_over(saved.carried, old or new, new)
        live.save_sheet(table, journal.Author.at(table, seat), saved, sheet)
    if handed_over:
        awaiting.changed_hands(Table.load(seat.campaign_id), saved.key)
    _discard(old_portrait)
    broadcast.announce(seat.campaign_id)


@get_or_post
@seated
def character(request: HttpRequest, seat: Seat, who: str = "") -> HttpResponse:
    found = _pcs(seat).filter(key=who).first()
    if who and not (found or is_open_sheet(request)):
        raise Http404
    if seat.role == Seat.Role.SPECTATOR or (found and not _may_edit(seat, found)):
        raise PermissionDenied("Only its player and the GM can open a character's sheet.")
    return edit(
        request,
        seat,
        WEB_RULESETS[seat.campaign.ruleset].sheets.pc,
        lambda: _pcs(seat).filter(key=who).values_list("sheet", flat=True).first(),
        lambda sheet: _save(request, seat, who, sheet),
        tab="characters",
        new_url=reverse("new_character", args=[seat.campaign.key]),
        template="sheets/character.html",
        heading=found.name if found else "New character",
        character=found,
        standing=lambda: _standing(Table.load(seat.campaign_id), seat, found) if found else [],
        players=seat.campaign.seats.filter(role=Seat.Role.PLAYER),
    )
