"""Handlers that answer a tick's question or a called roll, and that set standing orders."""

from combat.presses.press import Press, SeatContext
from combat.services.cerberus import called_rolls, commands
from combat.services.cerberus.declaration import LONGEST_TEXT
from combat.services.cerberus.fight import Fight
from combat.services.cerberus.lost_targets import follow_choice
from combat.services.cerberus.standing_orders import StandingOrders
from combat.services.core.errors import Forbidden, Refused
from combat.services.core.scene_file import convert

from .board import standing_at


def answer(press: Press, context: SeatContext) -> commands.Command:
    key = context.awaited_key(press)
    if called := called_rolls.prompts(context.current.state).get(key):
        return commands.AnswerCalledRoll(called.who, key, press.text("choice", 5000))
    choice = _tapped_choice(press, context) if press.name == "tap" else press.text("choice", 5000)
    return commands.Answer(key, choice, press.text("note", LONGEST_TEXT))


def set_standing_orders(press: Press, context: SeatContext) -> commands.SetStandingOrders:
    context.viewer.require_control(press.text("who"))
    chosen = {name: press.text(name) or "ask" for name in ("melee", "ranged", "opportunity", "lost")}
    orders = convert({**chosen, "ask_first": press.flag("ask_first")}, StandingOrders, [])
    return commands.SetStandingOrders((press.text("who"),), orders)


def _tapped_choice(press: Press, context: SeatContext) -> str:
    """Return the answer that a tap means when a target is gone: another foe, or a square to follow to."""
    fight: Fight = context.current.state
    if not fight.open or not context.viewer.may_act_for(fight.open.prompt.who):
        raise Forbidden("That question isn't yours to answer.")
    square = press.square()
    if other := standing_at(fight, square):
        return f"target {other.id}"
    way = fight.pathfinder(fight.combatants[fight.open.prompt.who]).route(square)
    if not way:
        raise Refused("There is no way through to that square.")
    return follow_choice(way)
