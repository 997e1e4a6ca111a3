"""Fields of the GM's forms that mean the same in every ruleset."""

from combat.services.core.errors import Refused
from combat.services.core.scene_file import LONGEST_NAME
from combat.services.core.secrecy import HealthDisplay, mask_problem

from .press import Press, SeatContext

_SECRECY: dict[str, tuple[bool, HealthDisplay]] = {
    "open": (False, "band"),
    "exact": (True, "exact"),
    "band": (True, "band"),
    "none": (True, "none"),
}


def secrecy(press: Press) -> tuple[bool, HealthDisplay]:
    """Whether an NPC's numbers are secret, and what players see of its health if they are."""
    return press.choice("shows", _SECRECY)


def mask(press: Press, context: SeatContext) -> str:
    """An NPC's new mask, or none. The engine takes any, because a stored fight may hold any."""
    # A player must not learn of names from a refusal.
    context.require_gm()
    ruleset, state = context.table.ruleset, context.current.state
    roster, typed = ruleset.roster(state), press.text("mask", LONGEST_NAME)
    others = {who: each for who, each in ruleset.secrets(state).items() if who in roster}
    npc = others.pop(press.text("who"), None)
    if problem := mask_problem(typed, (each.name for each in others.values() if not each.mask)):
        raise Refused(problem)
    if npc and npc.mask and not typed:
        for each in others.values():
            if mask_problem(each.mask, [npc.name]):
                raise Refused(f"{each.name} is masked as “{each.mask}”. Change that mask first.")
    return typed
