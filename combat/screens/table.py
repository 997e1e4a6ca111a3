"""A seat's whole view: what every table has, around its ruleset's own parts."""

from importlib import import_module
from typing import Protocol, cast

from django.conf import settings
from msgspec import Struct

from accounts.models import Seat
from combat.forms.orders import Sitting
from combat.models.story import last_step
from combat.models.table import Table
from combat.services.working import listed

from .chronicle import Chronicle
from .parts import render
from .view import View

_MOST_NAMED = 3


class RulesetScreens(Protocol):
    """What the module `combat.screens.<ruleset>` holds."""

    def parts(self, sitting: Sitting, present: dict[int, str]) -> dict[str, str]:
        """At least `clock`, `field`, `hand` and, for a GM, `settings`."""


class Person(Struct):
    name: str
    role: str
    plays: str
    connection: str


def _people(table: Table, present: dict[int, str]) -> list[Person]:
    cast = table.cast
    return [
        Person(
            seat.name,
            seat.role,
            listed(each.name for each in cast if each.seat_id == seat.pk),
            present.get(seat.pk, ""),
        )
        for seat in table.seats.values()
    ]


def _waiting(sitting: Sitting) -> tuple[str, bool]:
    """Whom the table awaits, and whether this seat is one of them. For an NPC it awaits the GM."""
    table, viewer = sitting.table, sitting.viewer
    shown = {each.key: each.name for each in table.characters if not each.npc or each.seat_id or viewer.gm}
    names = list(dict.fromkeys(shown.get(each.who, "the GM") for each in sitting.running.awaiting))
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} more"]
    mine = any(each.who in viewer.plays or (viewer.gm and not each.who) for each in sitting.running.awaiting)
    return f"Waiting for {listed(names)}" if names else "", mine


def _voices(sitting: Sitting) -> list[tuple[str, str]] | None:
    """Whom this seat may write as, the likeliest first."""
    if sitting.seat.role == Seat.Role.SPECTATOR:
        return None
    own = [(each.key, each.name) for each in sitting.table.cast if each.key in sitting.viewer.plays]
    return [("", "The GM"), *own] if sitting.seat.is_gm else [*own, ("", sitting.seat.name)]


def view_of(table: Table, seat: Seat, present: dict[int, str]) -> View:
    campaign, running = table.campaign, table.running
    parts = {"people": render("table/frame:people", _people(table, present), seat.is_gm)}
    if running is None:
        parts["bar"] = render("table/frame:empty_bar")
        parts["stage"] = render("table/frame:empty_stage", campaign.key, seat.is_gm)
        parts["desk"] = render("table/frame:empty_desk")
        parts["composer"] = render("table/chronicle:composer", None)
        return View((), parts, [], "", "")
    sitting = Sitting.at(table, running, seat)
    chronicle = Chronicle(table, running, seat, running.head)
    screens = cast(RulesetScreens, import_module(f"combat.screens.{table.ruleset.name}"))
    unseated = seat.role == Seat.Role.PLAYER and not any(each.seat_id == seat.pk for each in table.cast)
    title = "" if running.encounter.title == campaign.name else running.encounter.title
    parts |= screens.parts(sitting, present)
    parts |= {
        "bar": render("table/frame:bar", running.encounter.key, campaign.key, seat.is_gm),
        "waiting": render("table/frame:waiting", *_waiting(sitting)),
        "stage": render("table/frame:stage", title, settings.SCRIPTED_DICE),
        "desk": render("table/frame:desk"),
        "composer": render("table/chronicle:composer", _voices(sitting)),
        "latest": render("table/chronicle:latest", chronicle.latest),
    }
    if unseated:
        parts["hand"] = render("table/frame:claim", [(each.key, each.name) for each in table.free_characters])
    if seat.is_gm:
        step = last_step(running.head, table.ruleset)
        parts["undo"] = render("table/frame:undo", step and step.key, step and step.summary)
    desk = running.desks.get(seat.pk)
    stamp = *running.stamp, desk.version if desk else 0
    return View(stamp, parts, chronicle.entries, chronicle.basis, chronicle.earlier)
