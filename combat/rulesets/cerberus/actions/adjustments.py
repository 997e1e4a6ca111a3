"""The orders of the GM's dashboard."""

from typing import get_args

from combat.forms.orders import Handler, Intent, Order, Sitting, commanding, short_id
from combat.forms.secrecy import mask, secrecy
from combat.models import Lore
from combat.services.cerberus import commands
from combat.services.cerberus.adjustments import limit_of, value_of
from combat.services.cerberus.effects import CHANGES, Effect
from combat.services.cerberus.fight import Fight
from combat.services.core.errors import Malformed, Refused
from combat.services.core.scene import convert


def _number(order: Order, sitting: Sitting) -> Intent:
    who = sitting.running.state.find(order.text("who"))
    number = order.choice("number", {name: name for name in get_args(commands.Number)})
    label = f"{who.name}'s {number.replace('_', ' ')}"
    return Intent(
        commands.SetNumber(
            who.id, number, order.setting("value", value_of(who, number), limit_of(number), label)
        )
    )


def _condition(order: Order) -> commands.AddCondition:
    if not order.text("name"):
        raise Malformed("Name the condition.")
    effect = Effect(
        order.text("name", 80),
        **{name: order.number(name, -1000, 1000, default=0) for name in CHANGES},
        harms=order.text("harms"),
        heals=order.text("heals"),
        forbids_acting=order.flag("forbids_acting"),
        forbids_moving=order.flag("forbids_moving"),
        ticks=order.optional_number("ticks", 1, 100_000),
    )
    effect.check("")
    return commands.AddCondition(order.text("who"), effect)


def _known_condition(order: Order, sitting: Sitting) -> Intent:
    known = sitting.table.campaign.lore.filter(kind=Lore.Kind.CONDITION, name=order.text("name")).first()
    if known is None:
        raise Refused("The rulebook has no such condition.")
    return Intent(commands.AddCondition(order.text("who"), convert(known.data, Effect, [])))


def _casting(order: Order, sitting: Sitting) -> Intent:
    who, key = sitting.running.state.find(order.text("who")), order.text("key")
    if key and all(each.key != key for each in who.casting):
        raise Refused("That spell is over already.")
    damage = None if order.flag("end") else order.number("damage", 0, 10**6, default=0)
    ticks = order.number("ticks", 0, 1000, "Ticks until it is due", default=1)
    return Intent(commands.SetCasting(who.id, key or short_id(), order.text("spell"), ticks, damage))


def _wall(order: Order) -> commands.AddWall:
    ends = order.squares()
    if len(ends) != 2:
        raise Malformed("Name two squares, like C4 to C9. The wall joins their top left corners.")
    return commands.AddWall(short_id(), (ends[0], ends[1]))


def _order(order: Order, sitting: Sitting) -> Intent:
    fight: Fight = sitting.running.state
    if not order.text("who"):
        return Intent(commands.SetOrder(()))
    who = fight.find(order.text("who")).id
    ranks = list(dict.fromkeys((*fight.order, *(each.id for each in fight.standing), who)))
    ahead_of = order.text("ahead_of")
    if ahead_of not in ranks[: ranks.index(who)]:
        raise Refused("The order of play has changed since. Look at the new one.")
    ranks.remove(who)
    ranks.insert(ranks.index(ahead_of), who)
    return Intent(commands.SetOrder(tuple(ranks)))


def _deal(order: Order) -> commands.Deal:
    who = tuple(order.several("ticked"))
    return commands.Deal(
        short_id(), who, order.text("amount"), order.flag("heals"), not order.flag("pierces")
    )


def _call(order: Order) -> commands.CallRoll:
    return commands.CallRoll(
        short_id(),
        tuple(order.several("ticked")),
        order.text("what", 80) or "a Save",
        order.text("dice") or "d20",
        order.choice("add", {name: name for name in get_args(commands.Added)}),
        order.optional_number("against", -1000, 1000, "The number to reach"),
        order.flag("secret"),
        asks=True,
    )


ORDERS: dict[str, Handler] = {
    "number": _number,
    "order": _order,
    "condition": commanding(_condition),
    "casting": _casting,
    "door": commanding(lambda order: commands.SetDoor(order.number("door", 0, 10**4), order.flag("on"))),
    "provoke": commanding(lambda order: commands.Provoke(order.text("who"), order.text("mover"))),
    "known_condition": _known_condition,
    "wall": commanding(_wall),
    "deal": commanding(_deal),
    "call": commanding(_call),
    "place": commanding(lambda order: commands.Place(order.text("who"), order.squares()[0])),
    "uncondition": commanding(lambda order: commands.RemoveCondition(order.text("who"), order.text("name"))),
    "secrecy": commanding(lambda order: commands.SetSecret(order.text("who"), *secrecy(order))),
    "mask": lambda order, sitting: Intent(commands.Mask(order.text("who"), mask(order, sitting))),
    "hide": commanding(lambda order: commands.Hide(order.text("who"), order.flag("on"))),
    "real_dice": commanding(lambda order: commands.AllowRealDice(order.text("who"), order.flag("on"))),
    "dismiss": commanding(lambda order: commands.Remove(order.text("who"))),
}
