"""Carrying out an order from a page, the same for a socket and for a POST."""

from collections.abc import Mapping
from dataclasses import dataclass

from accounts.models import Seat
from combat.forms import writing
from combat.forms.orders import ORDER_ID, Intent, Order, Sitting, forms_of
from combat.models.statements import at_once
from combat.models.table import Table
from combat.services.errors import Forbidden, Malformed, Refused

from . import awaiting, desks, gate, mishaps, overrides

_SHARED_BUT_UNSTAMPED = ("claim", "notes")


@dataclass(frozen=True)
class Chair:
    """Who is asking: a seat, and the user who held it when they connected."""

    campaign_id: int
    seat_id: int
    user_id: int

    @classmethod
    def of(cls, seat: Seat) -> "Chair":
        return cls(seat.campaign_id, seat.pk, seat.user_id)


@dataclass
class Receipt:
    id: str
    ok: bool
    notice: str
    # The table after the order, and whether others have anything new to see.
    table: Table | None = None
    public: bool = False


def carry_out(chair: Chair, fields: Mapping[str, str]) -> Receipt:
    """Returns after the commit. A refused order changes nothing, not even the desk.

    A database that doesn't answer raises its error: this or an earlier sending may have been committed.
    """
    order_id = fields.get("id", "")[:40]
    try:
        with mishaps.brief_transaction():
            table = Table.load(chair.campaign_id, lock=True)
            seat = table.seat(chair.seat_id, chair.user_id)
            before = gate.running_at(table).stamp
            order = Order(fields)
            notice = _carry_out(table, seat, order)
        public = gate.running_at(table).stamp != before or order.name in _SHARED_BUT_UNSTAMPED
        return Receipt(order_id, True, notice, table, public)
    except (Refused, Malformed) as refusal:
        return _unless_repeated(chair, order_id, str(refusal))
    except mishaps.DATABASE_ERRORS as error:
        if (trouble := mishaps.trouble_of(error)) == mishaps.AWAY:
            raise
        why = f"The server's database {trouble}, so nothing has changed. Try again later."
        return _unless_repeated(chair, order_id, why)
    except Exception:
        # A page sends an unanswered order for ever, ahead of all its others.
        receipt = _unless_repeated(chair, order_id, gate.FAILED)
        if not receipt.ok:
            mishaps.report(f"An order in campaign {chair.campaign_id}")
        return receipt


def _unless_repeated(chair: Chair, order_id: str, why: str) -> Receipt:
    """A repeat that the desk has forgotten fails too, at the latest when the journal sees its id."""
    table = Table.load(chair.campaign_id)
    asked = table.running and ORDER_ID.fullmatch(order_id)
    notice = _earlier_result(table, chair.seat_id, order_id) if asked else None
    return Receipt(order_id, notice is not None, why if notice is None else notice, table)


def _earlier_result(table: Table, seat_id: int, order_id: str) -> str | None:
    """The notice of an order that has been carried out already."""
    notice = gate.earlier_result(table, f"{seat_id}:{order_id}")
    if notice is None and desks.has_carried_out(gate.running_at(table), seat_id, order_id):
        return ""
    return notice


def _carry_out(table: Table, seat: Seat, order: Order) -> str:
    running = gate.running_at(table)
    if seat.role == Seat.Role.SPECTATOR:
        raise Forbidden("A spectator can only watch.")
    if order.text("fight") != running.encounter.key:
        raise Refused("That was meant for another fight.")
    if desks.has_carried_out(running, seat.pk, order.id):
        return _earlier_result(table, seat.pk, order.id) or ""
    sitting, intent, command_id = Sitting.at(table, running, seat), Intent(), f"{seat.pk}:{order.id}"
    author = gate.Author.at(table, seat, command_id, order.text("reason", 300), order.flag("private"))
    if order.name in overrides.ORDERS:
        sitting.require_gm()
        overrides.ORDERS[order.name](order, sitting, author)
    elif order.name == "claim":
        claim(table, seat, order.text("who"))
    else:
        intent = writing.ORDERS.get(order.name, forms_of(table).read)(order, sitting)
    with at_once():
        notice = intent.notice if intent.command is None else gate.submit(table, author, intent.command)
        desks.save(sitting, order.id)
    if intent.writing:
        gate.write(table, intent.writing)
    return notice


def claim(table: Table, seat: Seat, who: str) -> None:
    if any(each.seat_id == seat.pk and not each.npc for each in table.characters):
        raise Refused("You have a character already. The GM can give you another.")
    character = next((each for each in table.free_characters if each.key == who), None)
    if character is None:
        raise Refused("Someone has just taken that character.")
    character.seat = seat
    character.save(update_fields=["seat"])
    awaiting.changed_hands(table, who)
