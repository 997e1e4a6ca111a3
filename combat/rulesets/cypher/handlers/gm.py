"""Orders that are the GM's alone."""

from typing import get_args

from msgspec.structs import replace

from combat.models import Writing
from combat.models.writing import LONGEST_WRITING
from combat.presses.press import Handler, HandlerResult, Press, SeatContext, commanding, short_id
from combat.services.core.errors import Malformed
from combat.services.cypher import commands, preferences
from combat.services.cypher.bots import npc_bot
from combat.services.cypher.effects import PRONE, STUNNED, Condition, usual_chips
from combat.services.cypher.fight import Fate, Fight

from .absent_pcs import with_arrivals
from .fields import STAT_CHOICES, chips_of, narration, ruling_of

# Those that the rules know by name keep their meaning when the GM types them.
_KNOWN_CONDITIONS = {"dazed": 1, "distracted": 1, "impaired": 1, PRONE: 0, STUNNED: 0}


def _rule(press: Press, context: SeatContext) -> HandlerResult:
    fight: Fight = context.current.state
    card = fight.card(press.text("card"))
    offered = usual_chips(card.kind, card.mode is not None and card.mode.ranged)
    ruling = ruling_of(press, chips_of(press, "granted", card.claims) + chips_of(press, "chips", offered))
    tells_health = press.flag("tells_health")
    finishes = () if tells_health else tuple(who for who in card.npcs if who in press.several("finishes"))
    context.drafts.held = ""
    return HandlerResult(
        commands.Rule(
            card.id, replace(ruling, tells_health=tells_health, finishes=finishes), press.flag("standing")
        )
    )


def _closing(context: SeatContext, handled: HandlerResult) -> HandlerResult:
    context.drafts.focus = context.drafts.panel = ""
    return handled


def _targets(press: Press) -> tuple[str, ...]:
    return (*press.several("target"), *press.several("targets"))


def _assail(press: Press, context: SeatContext) -> HandlerResult:
    card, ruling = short_id(), ruling_of(press, chips_of(press, "chips", usual_chips("defence")))
    command = commands.NpcAttack(
        card, press.text("who"), _targets(press), ruling, press.text("what", 80), press.flag("force")
    )
    return _closing(
        context,
        HandlerResult(
            with_arrivals(context, command, command.targets), writing=narration(press, context, "", card)
        ),
    )


def _call(press: Press, context: SeatContext) -> HandlerResult:
    card = short_id()
    command = commands.CallForCheck(card, _targets(press), press.text("what", 80), ruling_of(press, ()))
    return _closing(
        context,
        HandlerResult(
            with_arrivals(context, command, command.targets), writing=narration(press, context, "", card)
        ),
    )


def _intrude(press: Press, context: SeatContext) -> HandlerResult:
    card = short_id()
    command = commands.Intrude(card, press.text("target"))
    return _closing(
        context,
        HandlerResult(
            with_arrivals(context, command, (command.who,)), writing=narration(press, context, "", card)
        ),
    )


def _scene(press: Press, context: SeatContext) -> HandlerResult:
    situation, deeds = (press.text(name, LONGEST_WRITING // 2 - 20) for name in ("text", "deeds"))
    if not (situation or deeds):
        raise Malformed("Describe the situation first.")
    writing = context.write(Writing.Kind.SCENE, situation + (deeds and f"\n\n**The NPCs:** {deeds}"))
    command = commands.SetScene(short_id(), bool(deeds)) if press.flag("initiative") else None
    return _closing(context, HandlerResult(command, writing=writing))


def _npcs_act(press: Press, context: SeatContext) -> HandlerResult:
    fight: Fight = context.current.state
    idle = tuple(who for who, npc in fight.npcs.items() if npc.in_play and not npc.acted)
    command = commands.NpcsAct(press.number("round", 1, 10**9), tuple(press.several("npc")) or idle)
    return _closing(context, HandlerResult(command, writing=narration(press, context, "", "")))


def _npcs_attack(press: Press, context: SeatContext) -> HandlerResult:
    command = npc_bot.plan_attacks(context.current.state, short_id(), press.number("round", 1, 10**9))
    return _closing(context, HandlerResult(command))


def _hold(press: Press, context: SeatContext) -> HandlerResult:
    context.drafts.held = press.text("card", 40)
    return HandlerResult()


def _condition(press: Press, context: SeatContext) -> HandlerResult:
    name = press.text("name", 80)
    if not name:
        raise Malformed("Name the condition.")
    name = name.casefold() if name.casefold() in _KNOWN_CONDITIONS else name
    lasts = {end: (end, 0) for end in ("action", "fight", "removed")} | {
        str(n): ("round", n) for n in range(10)
    }
    until, rounds = press.choice("lasts", lasts)
    hinders = press.number("hinders", -100, 100, default=_KNOWN_CONDITIONS.get(name, 0))
    return HandlerResult(commands.AddCondition(press.text("who"), Condition(name, until, rounds, hinders)))  # type: ignore[arg-type]


def _standing(press: Press, context: SeatContext) -> HandlerResult:
    fight: Fight = context.current.state
    if not press.text("who"):
        return HandlerResult(commands.SetAllStandingRulings(press.flag("on")))
    npc = fight.npcs.get(press.text("who")) or fight.npc(press.text("who"))
    return HandlerResult(
        commands.SetStandingRuling((npc.id,), preferences.plain_ruling(npc) if press.flag("on") else None)
    )


def _deal(press: Press) -> commands.Deal:
    who, pool = tuple(press.several("ticked")), press.choice("pool", STAT_CHOICES)
    return commands.Deal(
        short_id(), who, press.text("amount"), press.flag("heals"), not press.flag("pierces"), pool
    )


HANDLERS: dict[str, Handler] = {
    "rule": _rule,
    "assail": _assail,
    "call": _call,
    "intrude": _intrude,
    "scene": _scene,
    "npcs_act": _npcs_act,
    "npcs_attack": _npcs_attack,
    "hold": _hold,
    "condition": _condition,
    "standing": _standing,
    "fate": commanding(
        lambda press: commands.SetFate(
            press.text("who"), press.choice("fate", {each: each for each in get_args(Fate)})
        )
    ),
    "deal": commanding(_deal),
    "secret_roll": commanding(
        lambda press: commands.SecretRoll(
            short_id(), tuple(press.several("ticked")), press.text("what", 80) or "the GM"
        )
    ),
    "next_round": commanding(lambda press: commands.NextRound(press.number("round", 1, 10**9))),
}
