"""Carrying out an order from a page, the same for a socket and for a POST."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from accounts.models import Seat
from combat.forms import writing
from combat.forms.orders import Intent, Order, Sitting, forms_of
from combat.models import OrderResult
from combat.models.statements import at_once
from combat.models.table import Table
from combat.services.core.errors import Forbidden, Malformed, Refused

from . import awaiting, db_errors, drafts, journal, notes, overrides, results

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
    # It is neither carried out nor refused yet, so the page keeps it.
    resend: bool = False


def carry_out(chair: Chair, fields: Mapping[str, str]) -> Receipt:
    """Returns after the commit. A refused order changes nothing, and a repeated one gets its first result.

    A database that doesn't answer raises its error: this or an earlier sending may have been committed.
    """
    try:
        order = Order(fields)
    except Malformed as refusal:
        return Receipt(fields.get("id", "")[:40], False, str(refusal))
    try:
        return _carry_out_or_refuse(chair, order)
    except db_errors.DATABASE_ERRORS as error:
        if (trouble := db_errors.trouble_of(error)) == db_errors.AWAY:
            raise
        if first := results.find(chair.seat_id, order.id):
            return Receipt(order.id, first.ok, first.notice)
        why = f"The server's database {trouble}, so nothing has changed. Try again later."
        return Receipt(order.id, False, why)


def _carry_out_or_refuse(chair: Chair, order: Order) -> Receipt:
    try:
        return _once(chair, order, _carry_out)
    except (Refused, Malformed) as refusal:
        why = str(refusal)
    except db_errors.DATABASE_ERRORS:
        raise
    except Exception:
        # A page sends an unanswered order for ever, ahead of all its others.
        db_errors.report(f"An order in campaign {chair.campaign_id}")
        why = journal.FAILED
    # A refusal is final too, or a copy that was held up could be carried out after its sender had given up.
    try:
        return _once(chair, order, lambda table, seat, order: results.record(seat.pk, order, False, why))
    except Forbidden as refusal:
        return Receipt(order.id, False, str(refusal))


def _once(chair: Chair, order: Order, settle: Callable[[Table, Seat, Order], OrderResult]) -> Receipt:
    """Call `settle` under the table's lock, unless the order has a result already or has come too early."""
    with db_errors.brief_transaction():
        table = Table.load(chair.campaign_id, lock=True)
        seat = table.seat(chair.seat_id, chair.user_id)
        if seat.role == Seat.Role.SPECTATOR:
            raise Forbidden("A spectator can only watch.")
        if first := results.find(seat.pk, order.id):
            return Receipt(order.id, first.ok, first.notice, table)
        if order.waits_for and not results.find(seat.pk, order.waits_for):
            return Receipt(order.id, False, "", table, resend=True)
        if first := results.of_first_press(seat.pk, order):
            results.record(seat.pk, order, first.ok, first.notice)
            return Receipt(order.id, first.ok, first.notice, table)
        before = table.running and table.running.stamp
        result = settle(table, seat, order)
    public = result.ok and (journal.running_at(table).stamp != before or order.name in _SHARED_BUT_UNSTAMPED)
    return Receipt(order.id, result.ok, result.notice, table, public)


def _carry_out(table: Table, seat: Seat, order: Order) -> OrderResult:
    running = journal.running_at(table)
    if order.text("fight") != running.encounter.key:
        raise Refused("That was meant for another fight.")
    sitting, intent, command_id = Sitting.at(table, running, seat), Intent(), f"{seat.pk}:{order.id}"
    author = journal.Author.at(table, seat, command_id, order.text("reason", 300), order.flag("private"))
    if order.name in overrides.ORDERS:
        sitting.require_gm()
        overrides.ORDERS[order.name](order, sitting, author)
    elif order.name == "notes":
        intent = Intent(notice=notes.save(order, sitting))
    elif order.name == "claim":
        claim(table, seat, order.text("who"))
    else:
        intent = writing.ORDERS.get(order.name, forms_of(table).read)(order, sitting)
    if intent.uses_drafts and order.after and not results.all_carried_out(seat.pk, order.after):
        raise Refused("Nothing is sealed: something that you pressed before was refused. Check the board.")
    with at_once():
        notice = intent.notice if intent.command is None else journal.submit(table, author, intent.command)
        drafts.save(sitting)
        result = results.record(seat.pk, order, True, notice)
    if intent.writing and intent.command is not None:
        journal.write(table, intent.writing, after=running.head.told)
    elif intent.writing:
        journal.write(table, intent.writing, intent.filed_after, late=bool(intent.filed_after))
    return result


def claim(table: Table, seat: Seat, who: str) -> None:
    if any(each.seat_id == seat.pk and not each.npc for each in table.characters):
        raise Refused("You have a character already. The GM can give you another.")
    character = next((each for each in table.free_characters if each.key == who), None)
    if character is None:
        raise Refused("Someone has just taken that character.")
    character.seat = seat
    character.save(update_fields=["seat"])
    awaiting.changed_hands(table, who)
