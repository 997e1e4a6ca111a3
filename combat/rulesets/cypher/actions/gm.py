"""Orders that are the GM's alone."""

from typing import get_args

from msgspec.structs import replace

from combat.forms.orders import Handler, Intent, Order, Sitting, commanding, short_id
from combat.forms.secrecy import mask, secrecy
from combat.models import Writing
from combat.models.writing import LONGEST_WRITING
from combat.services.core.errors import Malformed
from combat.services.cypher import commands, preferences
from combat.services.cypher.adjustments import limit_of, value_of
from combat.services.cypher.bots import npc_bot
from combat.services.cypher.effects import PRONE, STUNNED, Condition, usual_chips
from combat.services.cypher.fight import Fate, Fight

from .absent import with_arrivals
from .fields import STAT_CHOICES, chips_of, narration, ruling_of

# Those that the rules know by name keep their meaning when the GM types them.
_KNOWN_CONDITIONS = {"dazed": 1, "distracted": 1, "impaired": 1, PRONE: 0, STUNNED: 0}


def _rule(order: Order, sitting: Sitting) -> Intent:
    fight: Fight = sitting.running.state
    card = fight.card(order.text("card"))
    offered = usual_chips(card.kind, card.mode is not None and card.mode.ranged)
    ruling = ruling_of(order, chips_of(order, "granted", card.claims) + chips_of(order, "chips", offered))
    tells_health = order.flag("tells_health")
    finishes = () if tells_health else tuple(who for who in card.npcs if who in order.several("finishes"))
    sitting.desk.held = ""
    return Intent(
        commands.Rule(
            card.id, replace(ruling, tells_health=tells_health, finishes=finishes), order.flag("standing")
        )
    )


def _closing(sitting: Sitting, intent: Intent) -> Intent:
    sitting.desk.focus = sitting.desk.panel = ""
    return intent


def _targets(order: Order) -> tuple[str, ...]:
    return (*order.several("target"), *order.several("targets"))


def _assail(order: Order, sitting: Sitting) -> Intent:
    card, ruling = short_id(), ruling_of(order, chips_of(order, "chips", usual_chips("defence")))
    command = commands.Assail(
        card, order.text("who"), _targets(order), ruling, order.text("what", 80), order.flag("force")
    )
    return _closing(
        sitting,
        Intent(with_arrivals(sitting, command, command.targets), writing=narration(order, sitting, "", card)),
    )


def _call(order: Order, sitting: Sitting) -> Intent:
    card = short_id()
    command = commands.CallFor(card, _targets(order), order.text("what", 80), ruling_of(order, ()))
    return _closing(
        sitting,
        Intent(with_arrivals(sitting, command, command.targets), writing=narration(order, sitting, "", card)),
    )


def _intrude(order: Order, sitting: Sitting) -> Intent:
    card = short_id()
    command = commands.Intrude(card, order.text("target"))
    return _closing(
        sitting,
        Intent(with_arrivals(sitting, command, (command.who,)), writing=narration(order, sitting, "", card)),
    )


def _scene(order: Order, sitting: Sitting) -> Intent:
    situation, deeds = (order.text(name, LONGEST_WRITING // 2 - 20) for name in ("text", "deeds"))
    if not (situation or deeds):
        raise Malformed("Describe the situation first.")
    writing = sitting.write(Writing.Kind.SCENE, situation + (deeds and f"\n\n**The NPCs:** {deeds}"))
    command = commands.SetScene(short_id(), bool(deeds)) if order.flag("initiative") else None
    return _closing(sitting, Intent(command, writing=writing))


def _npcs_act(order: Order, sitting: Sitting) -> Intent:
    fight: Fight = sitting.running.state
    idle = tuple(who for who, npc in fight.npcs.items() if npc.in_play and not npc.acted)
    command = commands.NpcsAct(order.number("round", 1, 10**9), tuple(order.several("npc")) or idle)
    return _closing(sitting, Intent(command, writing=narration(order, sitting, "", "")))


def _npcs_attack(order: Order, sitting: Sitting) -> Intent:
    command = npc_bot.onslaught(sitting.running.state, short_id(), order.number("round", 1, 10**9))
    return _closing(sitting, Intent(command))


def _hold(order: Order, sitting: Sitting) -> Intent:
    sitting.desk.held = order.text("card", 40)
    return Intent()


def _set_number(order: Order, sitting: Sitting) -> Intent:
    who = sitting.running.state.find(order.text("who"))
    number = order.choice("number", {name: name for name in get_args(commands.Number)})
    value = order.setting("value", value_of(who, number), limit_of(who, number), f"{who.name}'s {number}")
    return Intent(commands.SetNumber(who.id, number, value))


def _condition(order: Order, sitting: Sitting) -> Intent:
    name = order.text("name", 80)
    if not name:
        raise Malformed("Name the condition.")
    name = name.casefold() if name.casefold() in _KNOWN_CONDITIONS else name
    lasts = {end: (end, 0) for end in ("action", "fight", "removed")} | {
        str(n): ("round", n) for n in range(10)
    }
    until, rounds = order.choice("lasts", lasts)
    hinders = order.number("hinders", -100, 100, default=_KNOWN_CONDITIONS.get(name, 0))
    return Intent(commands.AddCondition(order.text("who"), Condition(name, until, rounds, hinders)))  # type: ignore[arg-type]


def _standing(order: Order, sitting: Sitting) -> Intent:
    fight: Fight = sitting.running.state
    if not order.text("who"):
        return Intent(commands.SetAllStanding(order.flag("on")))
    npc = fight.npcs.get(order.text("who")) or fight.npc(order.text("who"))
    return Intent(
        commands.SetStanding((npc.id,), preferences.plain_ruling(npc) if order.flag("on") else None)
    )


def _deal(order: Order) -> commands.Deal:
    who, pool = tuple(order.several("ticked")), order.choice("pool", STAT_CHOICES)
    return commands.Deal(
        short_id(), who, order.text("amount"), order.flag("heals"), not order.flag("pierces"), pool
    )


ORDERS: dict[str, Handler] = {
    "rule": _rule,
    "assail": _assail,
    "call": _call,
    "intrude": _intrude,
    "scene": _scene,
    "npcs_act": _npcs_act,
    "npcs_attack": _npcs_attack,
    "hold": _hold,
    "number": _set_number,
    "condition": _condition,
    "standing": _standing,
    "uncondition": commanding(lambda order: commands.RemoveCondition(order.text("who"), order.text("name"))),
    "fate": commanding(
        lambda order: commands.SetFate(
            order.text("who"), order.choice("fate", {each: each for each in get_args(Fate)})
        )
    ),
    "secret": commanding(lambda order: commands.SetSecret(order.text("who"), order.flag("on"))),
    "secrecy": commanding(lambda order: commands.SetSecret(order.text("who"), *secrecy(order))),
    "mask": lambda order, sitting: Intent(commands.Mask(order.text("who"), mask(order, sitting))),
    "hide": commanding(lambda order: commands.Hide(order.text("who"), order.flag("on"))),
    "dismiss": commanding(lambda order: commands.Remove(order.text("who"))),
    "deal": commanding(_deal),
    "secret_roll": commanding(
        lambda order: commands.SecretRoll(
            short_id(), tuple(order.several("ticked")), order.text("what", 80) or "the GM"
        )
    ),
    "real_dice": commanding(lambda order: commands.AllowRealDice(order.text("who"), order.flag("on"))),
    "next_round": commanding(lambda order: commands.NextRound(order.number("round", 1, 10**9))),
    "end": commanding(lambda order: commands.End()),
}
