"""An order is one press of a button at the table: its name, with the fields of its form."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Protocol, TypeVar, cast
from urllib.parse import parse_qsl

import msgspec

from accounts.models import Seat
from combat.models.table import Running, Table
from combat.services.errors import Forbidden, Malformed, Refused
from combat.services.ruleset import Viewer
from combat.services.scene import clean_text

LARGEST_ORDER = 64 * 1024

T = TypeVar("T")


class Order:
    """A button's value is a name and a query, such as `aim?index=1`, and its query overrides the form."""

    def __init__(self, fields: Mapping[str, str]) -> None:
        self.name, _, query = fields.get("op", "").partition("?")
        self._fields = {**fields, **dict(parse_qsl(query, keep_blank_values=True))}
        self.id = self._fields.get("id", "")
        if not re.fullmatch(r"[A-Za-z0-9_-]{8,40}", self.id):
            raise Malformed("The page sent an order with no id. Reload it.")

    def text(self, name: str, longest: int = 500) -> str:
        text = clean_text(self._fields.get(name, ""))
        if len(text) > longest:
            raise Malformed(f"That is {len(text):,} characters long, and the limit is {longest:,}.")
        return text

    def flag(self, name: str) -> bool:
        return self._fields.get(name, "") not in ("", "0", "False")

    def number(self, name: str, low: int, high: int, label: str = "", default: int | None = None) -> int:
        text = self.text(name).replace("−", "-")
        if not text and default is not None:
            return default
        if not re.fullmatch(r"[+-]?[0-9]{1,12}", text) or not low <= int(text) <= high:
            given = f", not “{text}”" if text else ""
            raise Malformed(
                f"{label or name.capitalize()} must be a whole number from {low:,} to {high:,}{given}."
            )
        return int(text)

    def choice(self, name: str, choices: Mapping[str, T]) -> T:
        text = self.text(name)
        if text not in choices:
            raise Malformed(f"“{text}” isn't one of the choices for {name}.")
        return choices[text]


@dataclass
class Sitting:
    """One seat at a running fight, with its desk: the drafts and open panels that are its alone."""

    table: Table
    running: Running
    seat: Seat
    viewer: Viewer
    desk: Any

    @classmethod
    def at(cls, table: Table, running: Running, seat: Seat) -> "Sitting":
        forms, row = forms_of(table), running.desks.get(seat.pk)
        desk = msgspec.json.decode(bytes(row.data) if row else b"{}", type=forms.Desk)
        return cls(table, running, seat, table.viewer(seat), desk.cleared_for(running.state))

    def require_gm(self) -> None:
        if not self.seat.is_gm:
            raise Forbidden("Only the GM can do that.")

    def token_of(self, key: str) -> str:
        return next((each.token for each in self.running.awaiting if each.key == key), "")

    def awaited_key(self, order: Order) -> str:
        token = order.text("token")
        key = next((each.key for each in self.running.awaiting if each.token == token), None)
        if key is None:
            raise Refused("That question has been answered already.")
        return key


@dataclass
class Intent:
    """What an order comes to, besides its changes to the desk."""

    command: Any = None
    notice: str = ""


class RulesetForms(Protocol):
    """What the module `combat.forms.<ruleset>` holds."""

    Desk: Any

    def read(self, order: Order, sitting: Sitting) -> Intent: ...


def forms_of(table: Table) -> RulesetForms:
    return cast(RulesetForms, import_module(f"combat.forms.{table.ruleset.name}"))


def unknown(order: Order) -> Malformed:
    return Malformed(f"The table knows no order “{order.name[:40]}”. Reload the page.")
