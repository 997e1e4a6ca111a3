"""The orders of a Cypher table."""

from ..orders import Intent, Order, Sitting, unknown
from . import actions, cards, rulings
from .desk import Desk

__all__ = ["Desk", "read"]


def read(order: Order, sitting: Sitting) -> Intent:
    if order.name in rulings.ORDERS:
        sitting.require_gm()
    handler = {**actions.ORDERS, **cards.ORDERS, **rulings.ORDERS}.get(order.name)
    if handler is None:
        raise unknown(order)
    return handler(order, sitting)
