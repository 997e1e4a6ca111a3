"""Handlers of the presses that only a GM may make."""

from typing import get_args

from msgspec.structs import replace

from combat.models import Writing
from combat.models.writing import LONGEST_WRITING
from combat.presses.adjustments import read_deal
from combat.presses.press import Handler, HandlerResult, Press, SeatContext, command_handler, short_id
from combat.services.core.errors import Malformed
from combat.services.cypher import commands, preferences
from combat.services.cypher.bots import npc_bot
from combat.services.cypher.effects import PRONE, STUNNED, Condition, usual_chips
from combat.services.cypher.fight import Fate, Fight

from .absent_pcs import with_arrivals
from .fields import STAT_CHOICES, read_chips, read_narration, read_ruling

# Those that the rules know by name keep their meaning when the GM types them.
_KNOWN_CONDITIONS = {"dazed": 1, "distracted": 1, "impaired": 1, PRONE: 0, STUNNED: 0}


def _rule(press: Press, context: SeatContext) -> HandlerResult:
    fight: Fight = context.current.state
    card = fight.card(press.text("card"))
    offered = usual_chips(card.kind, card.mode is not None and card.mode.ranged)
    ruling = read_ruling(
        press, read_chips(press, "granted", card.claims) + read_chips(press, "chips", offered)
    )
    tells_health = press.flag("tells_health")
    finishes = () if tells_health else tuple(who for who in card.npcs if who in press.values("finishes"))
    context.drafts.held = ""
    return HandlerResult(
        commands.Rule(
            card.id, replace(ruling, tells_health=tells_health, finishes=finishes), press.flag("standing")
        )
    )


def _close_panel(context: SeatContext, result: HandlerResult) -> HandlerResult:
    context.drafts.focus = context.drafts.panel = ""
    return result


def _ask_pcs(
    press: Press, context: SeatContext, command: commands.OnPcs, pcs: tuple[str, ...]
) -> HandlerResult:
    narration = read_narration(press, context, "", command.card)
    return _close_panel(context, HandlerResult(with_arrivals(context, command, pcs), writing=narration))


def _targets(press: Press) -> tuple[str, ...]:
    return (*press.values("target"), *press.values("targets"))


def _npc_attack(press: Press, context: SeatContext) -> HandlerResult:
    card, ruling = short_id(), read_ruling(press, read_chips(press, "chips", usual_chips("defence")))
    command = commands.NpcAttack(
        card, press.text("who"), _targets(press), ruling, press.text("what", 80), press.flag("force")
    )
    return _ask_pcs(press, context, command, command.targets)


def _call(press: Press, context: SeatContext) -> HandlerResult:
    card = short_id()
    command = commands.CallForCheck(card, _targets(press), press.text("what", 80), read_ruling(press, ()))
    return _ask_pcs(press, context, command, command.targets)


def _intrude(press: Press, context: SeatContext) -> HandlerResult:
    card = short_id()
    command = commands.Intrude(card, press.text("target"))
    return _ask_pcs(press, context, command, (command.who,))


def _scene(press: Press, context: SeatContext) -> HandlerResult:
    situation, deeds = (press.text(name, LONGEST_WRITING // 2 - 20) for name in ("text", "deeds"))
    if not (situation or deeds):
        raise Malformed("Describe the situation first.")
    writing = context.new_writing(Writing.Kind.SCENE, situation + (deeds and f"\n\n**The NPCs:** {deeds}"))
    command = commands.SetScene(short_id(), bool(deeds)) if press.flag("initiative") else None
    return _close_panel(context, HandlerResult(command, writing=writing))


def _npcs_act(press: Press, context: SeatContext) -> HandlerResult:
    fight: Fight = context.current.state
    idle = tuple(who for who, npc in fight.npcs.items() if npc.in_play and not npc.acted)
    command = commands.NpcsAct(press.number("round", 1, 10**9), tuple(press.values("npc")) or idle)
    return _close_panel(context, HandlerResult(command, writing=read_narration(press, context, "", "")))


def _all_npcs_attack(press: Press, context: SeatContext) -> HandlerResult:
    command = npc_bot.plan_attacks(context.current.state, short_id(), press.number("round", 1, 10**9))
    return _close_panel(context, HandlerResult(command))


def _take_over_card(press: Press, context: SeatContext) -> HandlerResult:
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


def _standing_ruling(press: Press, context: SeatContext) -> HandlerResult:
    fight: Fight = context.current.state
    if not press.text("who"):
        return HandlerResult(commands.SetAllStandingRulings(press.flag("on")))
    npc = fight.npcs.get(press.text("who")) or fight.npc(press.text("who"))
    return HandlerResult(
        commands.SetStandingRuling((npc.id,), preferences.plain_ruling(npc) if press.flag("on") else None)
    )


def _deal(press: Press) -> commands.Deal:
    return replace(read_deal(press, commands.Deal), pool=press.choice("pool", STAT_CHOICES))


HANDLERS: dict[str, Handler] = {
    "rule": _rule,
    "assail": _npc_attack,
    "call": _call,
    "intrude": _intrude,
    "scene": _scene,
    "npcs_act": _npcs_act,
    "npcs_attack": _all_npcs_attack,
    "hold": _take_over_card,
    "condition": _condition,
    "standing": _standing_ruling,
    "fate": command_handler(
        lambda press: commands.SetFate(
            press.text("who"), press.choice("fate", {each: each for each in get_args(Fate)})
        )
    ),
    "deal": command_handler(_deal),
    "secret_roll": command_handler(
        lambda press: commands.SecretRoll(
            short_id(), tuple(press.values("ticked")), press.text("what", 80) or "the GM"
        )
    ),
    "next_round": command_handler(lambda press: commands.NextRound(press.number("round", 1, 10**9))),
}
