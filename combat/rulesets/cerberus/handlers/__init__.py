"""The orders of a Cerberus table."""

from combat.presses.press import HandlerResult, Press, SeatContext, unknown
from combat.rulesets.cerberus.drafts import Drafts

from . import adjustments, board, gm, questions

__all__ = ["Drafts", "read"]

_RULINGS_ON_A_TICK = ("order", "roller", "speaker", "provoke", "casting", "look")


def read(press: Press, context: SeatContext) -> HandlerResult:
    if press.name == "answer" or (press.name == "tap" and press.text("token")):
        return questions.answer(press, context)
    if press.name in board.HANDLERS:
        return board.read(press, context)
    if press.name == "orders":
        return questions.leave_orders(press, context)
    if handler := {**gm.HANDLERS, **adjustments.HANDLERS}.get(press.name):
        context.require_gm()
        if press.name in _RULINGS_ON_A_TICK:
            board.check_tick(press, context.current.state, also_while_resolving=True)
        return handler(press, context)
    raise unknown(press)
