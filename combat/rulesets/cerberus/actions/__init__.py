"""The orders of a Cerberus table."""

from combat.forms.orders import Intent, Order, Sitting, unknown
from combat.rulesets.cerberus.draft import Desk

from . import adjustments, board, gm, questions

__all__ = ["Desk", "read"]

_RULINGS_ON_A_TICK = ("order", "roller", "speaker", "provoke", "casting", "look")


def read(order: Order, sitting: Sitting) -> Intent:
    if order.name == "answer" or (order.name == "tap" and order.text("token")):
        return questions.answer(order, sitting)
    if order.name in board.ORDERS:
        return board.read(order, sitting)
    if order.name == "orders":
        return questions.leave_orders(order, sitting)
    if handler := {**gm.ORDERS, **adjustments.ORDERS}.get(order.name):
        sitting.require_gm()
        if order.name in _RULINGS_ON_A_TICK:
            board.check_tick(order, sitting.running.state, also_while_resolving=True)
        return handler(order, sitting)
    raise unknown(order)
