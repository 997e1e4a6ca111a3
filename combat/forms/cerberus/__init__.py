"""The orders of a Cerberus table."""

from ..orders import Intent, Order, Sitting, unknown
from . import board, questions, rulings
from .desk import Desk

__all__ = ["Desk", "read"]


def read(order: Order, sitting: Sitting) -> Intent:
    if order.name == "answer" or (order.name == "tap" and order.text("token")):
        return questions.answer(order, sitting)
    if order.name in board.ORDERS:
        return board.read(order, sitting)
    if order.name in rulings.ORDERS:
        sitting.require_gm()
        return rulings.ORDERS[order.name](order, sitting)
    raise unknown(order)
