"""The GM's page for a campaign: its fights, people and house rules."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from accounts import moves
from accounts.links import share_url
from accounts.models import Seat, new_secret
from combat.forms.campaigns import HouseRulesForm, SceneForm
from combat.live import broadcast, gate
from combat.models import HouseRules
from combat.models.table import Table
from combat.services.errors import Refused

from .home import demo_scene
from .seated import gm_only
from .table import invitation

_MOST_WARNINGS = 5


class _Page:
    """Each action gives the name of the page to go to, or nothing to show this one as it now is."""

    def __init__(self, request: HttpRequest, table: Table, seat: Seat) -> None:
        self.request, self.table, self.seat = request, table, seat
        self.move_link: tuple[Seat, str] | None = None
        action, ruleset = request.POST.get("do"), table.ruleset
        saved = HouseRules.objects.filter(campaign=table.campaign).first()
        self.fighting = table.running is not None and not ruleset.ended(table.running.state)
        chosen: dict[str, Any] = saved.chosen if saved else {}
        if table.running and self.fighting:
            chosen = ruleset.house_rules_of(table.running.state)
        self.rules_form = HouseRulesForm(
            request.POST if action == "rules" else None, ruleset.house_rules, chosen
        )
        sent = action == "scene"
        self.scene_form = SceneForm(request.POST if sent else None, request.FILES if sent else None, ruleset)

    def _other_seat(self) -> Seat:
        seat = next(
            (each for pk, each in self.table.seats.items() if str(pk) == self.request.POST.get("seat")), None
        )
        if seat is None:
            raise Refused("That seat is gone.")
        return seat

    def demo(self) -> str:
        gate.begin(self.table, self.seat, demo_scene(self.table.ruleset), secret=False)
        return "table"

    def scene(self) -> str:
        form = self.scene_form
        if not form.is_valid():
            return ""
        gate.begin(self.table, self.seat, form.cleaned_data["scene"], secret=not form.cleaned_data["open"])
        for warning in form.warnings[:_MOST_WARNINGS]:
            messages.warning(self.request, warning)
        return "table"

    def rules(self) -> str:
        form, table = self.rules_form, self.table
        if not form.is_valid():
            return ""
        chosen = {**form.chosen, **(table.ruleset.by_the_book if "book" in self.request.POST else {})}
        HouseRules.objects.update_or_create(campaign=table.campaign, defaults={"chosen": chosen})
        if table.running and self.fighting and chosen != table.ruleset.house_rules_of(table.running.state):
            gate.submit(table, gate.Author.at(table, self.seat), table.ruleset.set_house_rules(chosen))
        messages.success(self.request, "The house rules are saved.")
        return "campaign"

    def assign(self) -> str:
        players = {str(pk): seat for pk, seat in self.table.seats.items() if seat.role == Seat.Role.PLAYER}
        for character in self.table.cast:
            chosen = self.request.POST.get(f"player-{character.key}")
            # Only what the GM changed, so that a player who joined meanwhile keeps their character.
            if chosen is not None and chosen != self.request.POST.get(f"was-{character.key}"):
                character.seat = players.get(chosen)
                character.save(update_fields=["seat"])
        messages.success(self.request, "The characters are handed out.")
        return "campaign"

    def role(self) -> str:
        seat = self._other_seat()
        if seat.is_gm:
            raise Refused("The GM's seat stays the GM's.")
        seat.role = Seat.Role.SPECTATOR if seat.role == Seat.Role.PLAYER else Seat.Role.PLAYER
        seat.save(update_fields=["role"])
        seat.characters.update(seat=None)
        return "campaign"

    def remove(self) -> str:
        seat = self._other_seat()
        if seat.is_gm:
            raise Refused("The GM's seat can't be removed.")
        seat.delete()
        messages.success(
            self.request, f"{seat.name} has left the table. The invitation would still let them back."
        )
        return "campaign"

    def move(self) -> str:
        seat = self._other_seat()
        if seat.is_gm:
            raise Refused("To play on another device, sign in there.")
        self.move_link = seat, share_url(self.request, moves.issue(seat))
        return ""

    def renew(self) -> str:
        self.table.campaign.invitation = new_secret()
        self.table.campaign.save(update_fields=["invitation"])
        messages.success(self.request, "This is a new invitation. The old one no longer works.")
        return "campaign"


_ACTIONS: dict[str, Callable[[_Page], str]] = {
    each.__name__: each
    for each in (
        _Page.demo,
        _Page.scene,
        _Page.rules,
        _Page.assign,
        _Page.role,
        _Page.remove,
        _Page.move,
        _Page.renew,
    )
}


@require_http_methods(["GET", "HEAD", "POST"])
@gm_only
def campaign(request: HttpRequest, seat: Seat) -> HttpResponse:
    action = _ACTIONS.get(request.POST.get("do", ""))
    try:
        with transaction.atomic():
            page = _Page(request, Table.load(seat.campaign_id, lock=bool(action)), seat)
            onward = action(page) if action else ""
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("campaign", seat.campaign.key)
    if onward:
        broadcast.announce(seat.campaign_id)
        return redirect(onward, seat.campaign.key)
    return render(
        request, "campaigns/campaign.html", {"page": page, "table": page.table, **invitation(request, seat)}
    )
