"""Recording what came of an order, and finding it again when the order is repeated."""

from combat.models import PressResult
from combat.presses.press import Press


def find(seat_id: int, press_id: str) -> PressResult | None:
    return PressResult.objects.filter(seat_id=seat_id, press_id=press_id).first()


def record(seat_id: int, press: Press, ok: bool, notice: str) -> None:
    PressResult.objects.create(seat_id=seat_id, press_id=press.id, digest=press.digest, ok=ok, notice=notice)


def of_first_press(seat_id: int, press: Press) -> PressResult | None:
    """If the same button was pressed just before this order, and the page had no answer yet, its result."""
    if not press.after or press.flag("counted"):
        return None
    previous = find(seat_id, press.after[-1])
    return previous if previous and previous.digest == press.digest else None


def all_carried_out(seat_id: int, press_ids: list[str]) -> bool:
    done = PressResult.objects.filter(seat_id=seat_id, press_id__in=press_ids, ok=True)
    return done.count() == len(set(press_ids))
