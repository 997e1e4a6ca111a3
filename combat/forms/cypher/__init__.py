"""The orders of a Cypher table."""

from msgspec.structs import replace

from combat.services.cypher.fight import EDITION

from ..orders import Intent, Order, Sitting, unknown
from . import actions, cards, rulings
from .desk import Desk
from .shown import check_shown

__all__ = ["Desk", "read"]


def read(order: Order, sitting: Sitting) -> Intent:
    if order.name in rulings.ORDERS:
        sitting.require_gm()
    handler = {**actions.ORDERS, **cards.ORDERS, **rulings.ORDERS}.get(order.name)
    if handler is None:
        raise unknown(order)
    check_shown(order, sitting.running.state)
    intent = handler(order, sitting)
    if intent.command is not None:
        intent.command = replace(intent.command, edition=EDITION)
    return intent
