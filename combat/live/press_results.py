"""Recording the result of each press, and finding it again when the press is repeated."""

from combat.models import PressResult
from combat.presses.press import Press


def find(seat_id: int, press_id: str) -> PressResult | None:
    return PressResult.objects.filter(seat_id=seat_id, press_id=press_id).first()


def record(seat_id: int, press: Press, ok: bool, notice: str) -> None:
    PressResult.objects.create(seat_id=seat_id, press_id=press.id, digest=press.digest, ok=ok, notice=notice)


def find_double_press(seat_id: int, press: Press) -> PressResult | None:
    """Return the result of the same button's press just before, if the page hadn't had it yet."""
    if not press.after or press.flag("counted"):
        return None
    previous = find(seat_id, press.after[-1])
    return previous if previous and previous.digest == press.digest else None


def all_carried_out(seat_id: int, press_ids: list[str]) -> bool:
    done = PressResult.objects.filter(seat_id=seat_id, press_id__in=press_ids, ok=True)
    return done.count() == len(set(press_ids))
