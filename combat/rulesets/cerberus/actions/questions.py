"""Answering the question at which a tick waits, or that of a called roll."""

from combat.forms.orders import Intent, Order, Sitting
from combat.services.cerberus import called_rolls, commands
from combat.services.cerberus.declaration import LONGEST_TEXT
from combat.services.cerberus.fight import Fight
from combat.services.cerberus.standing_orders import Orders
from combat.services.cerberus.targeting import follow_choice
from combat.services.core.errors import Forbidden, Refused
from combat.services.core.scene import convert

from .board import standing_at


def answer(order: Order, sitting: Sitting) -> Intent:
    key = sitting.awaited_key(order)
    if called := called_rolls.prompts(sitting.running.state).get(key):
        return Intent(commands.ThrowCalled(called.who, key, order.text("choice", 5000)))
    choice = _tapped_choice(order, sitting) if order.name == "tap" else order.text("choice", 5000)
    return Intent(commands.Answer(key, choice, order.text("note", LONGEST_TEXT)))


def leave_orders(order: Order, sitting: Sitting) -> Intent:
    if not sitting.viewer.may_act_for(order.text("who")):
        raise Forbidden("That isn't your character.")
    chosen = {name: order.text(name) or "ask" for name in ("melee", "ranged", "opportunity", "lost")}
    orders = convert({**chosen, "ask_first": order.flag("ask_first")}, Orders, [])
    return Intent(commands.SetOrders((order.text("who"),), orders))


def _tapped_choice(order: Order, sitting: Sitting) -> str:
    """When a target is gone, a tap picks another foe, or the square to follow to."""
    fight: Fight = sitting.running.state
    if not fight.open or not sitting.viewer.may_act_for(fight.open.prompt.who):
        raise Forbidden("That question isn't yours to answer.")
    square = order.square()
    if other := standing_at(fight, square):
        return f"target {other.id}"
    way = fight.walker(fight.combatants[fight.open.prompt.who]).shortest(lambda end: end == square)
    if not way:
        raise Refused("There is no way through to that square.")
    return follow_choice(way)
