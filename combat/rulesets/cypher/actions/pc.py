"""Orders with which a PC acts."""

from combat.forms.orders import Intent, Order, Sitting, short_id
from combat.services.core.errors import Forbidden, Malformed, Refused
from combat.services.core.grid.terrain import MOST_DOORS
from combat.services.cypher import commands
from combat.services.cypher.effects import Chip, usual_chips
from combat.services.cypher.fight import Fight, Pc
from combat.services.cypher.sheet import MOST_POINTS

from .cards import check_of
from .fields import STAT_CHOICES, chips_of, narration

PANELS = ("", "check", "help", "recover", "propose", "move", "place", "scene", "call", "intrude", "hazard")


def _own_pc(order: Order, sitting: Sitting) -> Pc:
    if not sitting.viewer.may_act_for(order.text("who")):
        raise Forbidden("That isn't your character.")
    fight: Fight = sitting.running.state
    sitting.desk.panel = ""
    return fight.pc(order.text("who"))


def _claims(order: Order, offered: tuple[Chip, ...]) -> tuple[Chip, ...]:
    own = order.text("claim", 80)
    return (*chips_of(order, "claims", offered), *([Chip(own, -1)] if own else []))


def _panel(order: Order, sitting: Sitting) -> Intent:
    sitting.desk.focus = order.text("who", 40)
    sitting.desk.panel = order.choice("panel", {name: name for name in PANELS})
    return Intent()


def _mode(order: Order, sitting: Sitting) -> Intent:
    sitting.desk.modes[_own_pc(order, sitting).id] = order.text("mode", 80)
    return Intent()


def _attack(order: Order, sitting: Sitting) -> Intent:
    pc, card = _own_pc(order, sitting), short_id()
    mode = pc.sheet.mode(order.text("mode"))
    claims = _claims(order, usual_chips("attack", mode is not None and mode.ranged))
    targets = tuple(dict.fromkeys([*order.several("target"), *order.several("targets")]))
    sitting.desk.focus = ""
    command = commands.Attack(card, pc.id, order.text("mode"), targets, claims, order.flag("force"))
    return Intent(command, writing=narration(order, sitting, pc.id, card))


def _try(order: Order, sitting: Sitting) -> Intent:
    pc, card = _own_pc(order, sitting), short_id()
    ability = next((each for each in pc.sheet.abilities if each.name == order.text("ability")), None)
    command = commands.Try(
        card,
        pc.id,
        ability.name if ability else order.text("what", 80),
        ability.stat if ability else order.choice("stat", STAT_CHOICES),
        ability.cost if ability else order.number("cost", 0, MOST_POINTS, default=0),
        order.choice("how", {"ask": "ask", "roll": "roll", "pay": "pay"}),
        order.flag("action"),
        _claims(order, usual_chips("check")),
    )
    return Intent(command, writing=narration(order, sitting, pc.id, card))


def _pass(order: Order, sitting: Sitting) -> Intent:
    pc, sitting.desk.focus = _own_pc(order, sitting), ""
    return Intent(commands.Pass(pc.id, order.number("round", 1, 10**9)))


def _help(order: Order, sitting: Sitting) -> Intent:
    return Intent(commands.Help(_own_pc(order, sitting).id, order.text("other"), order.flag("trained")))


def _recover(order: Order, sitting: Sitting) -> Intent:
    return Intent(
        commands.Recover(short_id(), _own_pc(order, sitting).id, order.optional_number("face", 1, 6, "A d6"))
    )


def _propose(order: Order, sitting: Sitting) -> Intent:
    pc, card = _own_pc(order, sitting), short_id()
    writing = narration(order, sitting, pc.id, card)
    if writing is None:
        raise Malformed("Say what you would have happen.")
    return Intent(commands.Propose(card, pc.id), writing=writing)


def _tap(order: Order, sitting: Sitting) -> Intent:
    if not sitting.viewer.may_act_for(order.text("who")):
        raise Forbidden("That isn't your character.")
    if not sitting.running.state.terrain:
        raise Refused("This fight has no map.")
    sitting.desk.panel = ""
    return Intent(commands.Place(order.text("who"), order.square(), order.flag("force")))


def _door(order: Order, sitting: Sitting) -> Intent:
    if order.text("who"):
        _own_pc(order, sitting)
    return Intent(commands.SetDoor(order.number("door", 0, MOST_DOORS), order.flag("on"), order.text("who")))


def _orders(order: Order, sitting: Sitting) -> Intent:
    return Intent(commands.SetOrders(_own_pc(order, sitting).id, check_of(order), order.flag("alone")))


ORDERS = {
    "orders": _orders,
    "panel": _panel,
    "mode": _mode,
    "attack": _attack,
    "try": _try,
    "pass": _pass,
    "help": _help,
    "recover": _recover,
    "propose": _propose,
    "tap": _tap,
    "door": _door,
}
