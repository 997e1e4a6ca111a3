"""The orders of a Cypher table."""

from msgspec.structs import replace

from combat.services.cypher.fight import EDITION, Fight
from combat.services.errors import Refused

from ..orders import Intent, Order, Sitting, unknown
from . import actions, cards, rulings
from .desk import Desk

__all__ = ["Desk", "read"]

_OF_A_ROUND = ("attack", "try", "help", "recover", "tap", "assail")


def _check_round(order: Order, fight: Fight) -> None:
    """The page names the round that it showed, or 0 between fights."""
    if order.text("in_round") not in ("", str(0 if fight.ended else fight.round)):
        raise Refused("That was meant for another round. The table has moved on.")


def read(order: Order, sitting: Sitting) -> Intent:
    if order.name in rulings.ORDERS:
        sitting.require_gm()
    handler = {**actions.ORDERS, **cards.ORDERS, **rulings.ORDERS}.get(order.name)
    if handler is None:
        raise unknown(order)
    if order.name in _OF_A_ROUND:
        _check_round(order, sitting.running.state)
    intent = handler(order, sitting)
    if intent.command is not None:
        intent.command = replace(intent.command, edition=EDITION)
    return intent
