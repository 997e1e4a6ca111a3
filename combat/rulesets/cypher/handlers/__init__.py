"""The orders of a Cypher table."""

from msgspec.structs import replace

from combat.presses.press import HandlerResult, Press, SeatContext, unknown
from combat.rulesets.cypher.drafts import Drafts
from combat.services.cypher.fight import EDITION

from . import cards, gm, pc
from .staleness import check_shown

__all__ = ["Drafts", "read"]


def read(press: Press, context: SeatContext) -> HandlerResult:
    if press.name in gm.HANDLERS:
        context.require_gm()
    handler = {**pc.HANDLERS, **cards.HANDLERS, **gm.HANDLERS}.get(press.name)
    if handler is None:
        raise unknown(press)
    check_shown(press, context.current.state)
    handled = handler(press, context)
    if handled.command is not None:
        handled.command = replace(handled.command, edition=EDITION)
    return handled
