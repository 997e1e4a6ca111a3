"""Carrying out an order from a page, the same for a socket and for a POST."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from accounts.models import Seat
from combat.models import PressResult
from combat.models.statements import at_once
from combat.models.table import Table
from combat.presses import writing
from combat.presses.context import build_context
from combat.presses.press import HandlerResult, Press
from combat.rulesets.registry import WEB_RULESETS
from combat.services.core.errors import Forbidden, Malformed, Refused

from . import awaiting, db_errors, journal, notes, overrides, results
from .drafts import save_drafts

_SHARED_BUT_UNSTAMPED = ("claim", "notes")


@dataclass(frozen=True)
class SeatRef:
    """Who is asking: a seat, and the user who held it when they connected."""

    campaign_id: int
    seat_id: int
    user_id: int

    @classmethod
    def of(cls, seat: Seat) -> "SeatRef":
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


def carry_out(seat_ref: SeatRef, fields: Mapping[str, str]) -> Receipt:
    """Returns after the commit. A refused order changes nothing, and a repeated one gets its first result.

    A database that doesn't answer raises its error: this or an earlier sending may have been committed.
    """
    try:
        press = Press(fields)
    except Malformed as refusal:
        return Receipt(fields.get("id", "")[:40], False, str(refusal))
    try:
        return _carry_out_or_refuse(seat_ref, press)
    except db_errors.DATABASE_ERRORS as error:
        if (trouble := db_errors.trouble_of(error)) == db_errors.AWAY:
            raise
        if first := results.find(seat_ref.seat_id, press.id):
            return Receipt(press.id, first.ok, first.notice)
        why = f"The server's database {trouble}, so nothing has changed. Try again later."
        return Receipt(press.id, False, why)


def _carry_out_or_refuse(seat_ref: SeatRef, press: Press) -> Receipt:
    try:
        return _once(seat_ref, press, _carry_out)
    except (Refused, Malformed) as refusal:
        why = str(refusal)
    except db_errors.DATABASE_ERRORS:
        raise
    except Exception:
        # A page sends an unanswered order for ever, ahead of all its others.
        db_errors.report(f"An order in campaign {seat_ref.campaign_id}")
        why = journal.FAILED
    # A refusal is final too, or a copy that was held up could be carried out after its sender had given up.
    try:
        return _once(seat_ref, press, lambda table, seat, press: results.record(seat.pk, press, False, why))
    except Forbidden as refusal:
        return Receipt(press.id, False, str(refusal))


def _once(seat_ref: SeatRef, press: Press, settle: Callable[[Table, Seat, Press], PressResult]) -> Receipt:
    """Call `settle` under the table's lock, unless the order has a result already or has come too early."""
    with db_errors.brief_transaction():
        table = Table.load(seat_ref.campaign_id, lock=True)
        seat = table.seat(seat_ref.seat_id, seat_ref.user_id)
        if seat.role == Seat.Role.SPECTATOR:
            raise Forbidden("A spectator can only watch.")
        if first := results.find(seat.pk, press.id):
            return Receipt(press.id, first.ok, first.notice, table)
        if press.waits_for and not results.find(seat.pk, press.waits_for):
            return Receipt(press.id, False, "", table, resend=True)
        if first := results.of_first_press(seat.pk, press):
            results.record(seat.pk, press, first.ok, first.notice)
            return Receipt(press.id, first.ok, first.notice, table)
        before = table.current and table.current.stamp
        result = settle(table, seat, press)
    public = result.ok and (
        journal.current_fight(table).stamp != before or press.name in _SHARED_BUT_UNSTAMPED
    )
    return Receipt(press.id, result.ok, result.notice, table, public)


def _carry_out(table: Table, seat: Seat, press: Press) -> PressResult:
    current = journal.current_fight(table)
    if press.text("fight") != current.encounter.key:
        raise Refused("That was meant for another fight.")
    context, handled, command_id = (
        build_context(table, current, seat),
        HandlerResult(),
        f"{seat.pk}:{press.id}",
    )
    author = journal.Author.at(table, seat, command_id, press.text("reason", 300), press.flag("private"))
    if press.name in overrides.HANDLERS:
        context.require_gm()
        overrides.HANDLERS[press.name](press, context, author)
    elif press.name == "notes":
        handled = HandlerResult(notice=notes.save(press, context))
    elif press.name == "claim":
        claim(table, seat, press.text("who"))
    else:
        handled = writing.HANDLERS.get(press.name, WEB_RULESETS[table.ruleset.name].handle)(press, context)
    if handled.uses_drafts and press.after and not results.all_carried_out(seat.pk, press.after):
        raise Refused("Nothing is sealed: something that you pressed before was refused. Check the board.")
    with at_once():
        notice = handled.notice if handled.command is None else journal.submit(table, author, handled.command)
        save_drafts(context)
        result = results.record(seat.pk, press, True, notice)
    if handled.writing and handled.command is not None:
        journal.write(table, handled.writing, after=current.head.told)
    elif handled.writing:
        journal.write(table, handled.writing, handled.filed_after, late=bool(handled.filed_after))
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
