"""The orders of a Cypher table."""

from msgspec.structs import replace

from combat.forms.orders import Intent, Order, Sitting, unknown
from combat.rulesets.cypher.draft import Desk
from combat.services.cypher.fight import EDITION

from . import cards, gm, pc
from .staleness import check_shown

__all__ = ["Desk", "read"]


def read(order: Order, sitting: Sitting) -> Intent:
    if order.name in gm.ORDERS:
        sitting.require_gm()
    handler = {**pc.ORDERS, **cards.ORDERS, **gm.ORDERS}.get(order.name)
    if handler is None:
        raise unknown(order)
    check_shown(order, sitting.running.state)
    intent = handler(order, sitting)
    if intent.command is not None:
        intent.command = replace(intent.command, edition=EDITION)
    return intent
