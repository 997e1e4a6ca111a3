"""The fight as a player may know it, and what a timer does in their place."""

from msgspec.structs import replace

from combat.services.core.interfaces import Viewer
from combat.services.core.resolution import Prompt

from . import called_rolls, commands
from .declaration import HOLD
from .fight import Fight
from .tick_run import ROLL_FOR_ME


def as_seen(fight: Fight, viewer: Viewer) -> Fight:
    """Return the fight without the hidden, so that no option, path or refusal can give them away."""
    unseen = {who for who, each in fight.combatants.items() if each.hidden and not viewer.may_act_for(who)}
    if not unseen:
        return fight
    seen = fight.copy()
    seen.combatants = {who: each for who, each in seen.combatants.items() if who not in unseen}
    seen.declarations = {who: each for who, each in seen.declarations.items() if who not in unseen}
    seen.order = tuple(who for who in seen.order if who not in unseen)
    if fight.open and fight.open.prompt.who in unseen:
        seen.open = replace(fight.open, prompt=Prompt("", "unseen", "", ()))
    return seen


def timeout_command(fight: Fight, key: str, who: str) -> commands.Command | None:
    if key in called_rolls.prompts(fight):
        return commands.AnswerCalledRoll(who, key, ROLL_FOR_ME)
    if fight.open:
        prompt = fight.open.prompt
        choice = fight.combatants[prompt.who].orders.when_time_runs_out(prompt)
        return commands.Answer(key, choice)
    sealed = fight.declarations.get(who)
    return commands.Declare(fight.tick, who, sealed or HOLD, force=sealed is not None)
