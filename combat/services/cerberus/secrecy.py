"""A Cerberus fight's secrets, in the form that every ruleset gives them."""

from combat.services.core.secrecy import Secrecy, Secrets, conceal, secrecy_of

from . import commands
from .fight import Fight


def secrets(fight: Fight) -> Secrets:
    return {
        who: secrecy_of(each, each.sheet.name) if each.npc else Secrecy(each.sheet.name)
        for who, each in fight.combatants.items()
    }


def with_secrets(fight: Fight, wanted: Secrets) -> Fight:
    shown = fight.copy()
    for who, each in shown.combatants.items():
        if each.npc:
            conceal(each, wanted[who])
    return shown


def whose_secrecy(command: commands.Command) -> str:
    return command.who if isinstance(command, commands.Hide | commands.Mask | commands.SetSecret) else ""
