"""Handlers of the GM's adjustments that are alike in every ruleset."""

from typing import TypeVar

from combat.services.core import commands
from combat.services.core.errors import Refused
from combat.services.core.scene_file import LONGEST_NAME
from combat.services.core.secrecy import HealthDisplay, mask_problem

from .press import Press, RulesetHandler, SeatContext, short_id

Deal = TypeVar("Deal", bound=commands.Deal)

# Whether an NPC's numbers are secret, and what players see of its health if they are.
_SECRECY: dict[str, tuple[bool, HealthDisplay]] = {
    "open": (False, "band"),
    "exact": (True, "exact"),
    "band": (True, "band"),
    "none": (True, "none"),
}


def read_deal(press: Press, kind: type[Deal]) -> Deal:
    who = tuple(press.values("ticked"))
    return kind(short_id(), who, press.text("amount"), press.flag("heals"), not press.flag("pierces"))


def _set_number(press: Press, context: SeatContext) -> commands.SetNumber:
    ruleset, who = context.table.ruleset, context.current.state.find(press.text("who"))
    number = press.choice("number", ruleset.numbers(who), f"{who.name} has no such number.")
    name = press.text("number")
    value = press.number_or_change(
        "value", number.value, number.most, f"{who.name}'s {name.replace('_', ' ')}"
    )
    return ruleset.own_command(commands.SetNumber)(who.id, name, value)


def _mask(press: Press, context: SeatContext) -> commands.Mask:
    """Refuse a mask that players could confuse. The engine takes any, because a stored fight may hold any."""
    ruleset, state = context.table.ruleset, context.current.state
    roster, typed = ruleset.roster(state), press.text("mask", LONGEST_NAME)
    others = {who: each for who, each in state.secrets.items() if who in roster}
    npc = others.pop(press.text("who"), None)
    if problem := mask_problem(typed, (each.name for each in others.values() if not each.mask)):
        raise Refused(problem)
    if npc and npc.mask and not typed:
        for each in others.values():
            if mask_problem(each.mask, [npc.name]):
                raise Refused(f"{each.name} is masked as “{each.mask}”. Change that mask first.")
    return commands.Mask(press.text("who"), typed)


HANDLERS: dict[str, RulesetHandler] = {
    "number": _set_number,
    "mask": _mask,
    "hide": lambda press, _: commands.Hide(press.text("who"), press.flag("on")),
    "secret": lambda press, _: commands.SetSecret(press.text("who"), press.flag("on")),
    "secrecy": lambda press, _: commands.SetSecret(press.text("who"), *press.choice("shows", _SECRECY)),
    "uncondition": lambda press, _: commands.RemoveCondition(press.text("who"), press.text("name")),
    "real_dice": lambda press, _: commands.AllowRealDice(press.text("who"), press.flag("on")),
    "dismiss": lambda press, _: commands.Remove(press.text("who")),
    "end": lambda press, _: commands.End(),
}
