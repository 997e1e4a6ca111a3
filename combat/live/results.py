"""Recording what came of an order, and finding it again when the order is repeated."""

from combat.forms.orders import Order
from combat.models import OrderResult
from combat.models.statements import Select, insert, unsaved

_RESULT = Select(OrderResult, "WHERE seat_id = ? AND order_id = ?")


def find(seat_id: int, order_id: str) -> OrderResult | None:
    return next(iter(_RESULT(seat_id, order_id)), None)


def record(seat_id: int, order: Order, ok: bool, notice: str) -> OrderResult:
    fields = {"order_id": order.id, "digest": order.digest, "ok": ok, "notice": notice}
    return insert(unsaved(OrderResult, seat_id=seat_id, **fields))


def of_first_press(seat_id: int, order: Order) -> OrderResult | None:
    """If the same button was pressed just before this order, and the page had no answer yet, its result."""
    if not order.after or order.flag("counted"):
        return None
    previous = find(seat_id, order.after[-1])
    return previous if previous and previous.digest == order.digest else None


def all_carried_out(seat_id: int, order_ids: list[str]) -> bool:
    done = OrderResult.objects.filter(seat_id=seat_id, order_id__in=order_ids, ok=True)
    return done.count() == len(set(order_ids))
