"""What is done for a player whose timer runs out."""

from . import called_rolls, commands
from .declaration import HOLD
from .fight import Fight
from .tick_run import ROLL_FOR_ME


def timeout_command(fight: Fight, key: str, who: str) -> commands.Command | None:
    if key in called_rolls.prompts(fight):
        return commands.AnswerCalledRoll(who, key, ROLL_FOR_ME)
    if fight.open:
        prompt = fight.open.prompt
        choice = fight.combatants[prompt.who].orders.when_time_runs_out(prompt)
        return commands.Answer(key, choice)
    sealed = fight.declarations.get(who)
    return commands.Declare(fight.tick, who, sealed or HOLD, force=sealed is not None)
