"""A Cypher fight's secrets, in the form that every ruleset gives them."""

from combat.services.core.secrecy import Secrecy, Secrets, conceal, secrecy_of

from . import commands
from .fight import Fight


def secrets(fight: Fight) -> Secrets:
    pcs = {who: Secrecy(pc.name) for who, pc in fight.pcs.items()}
    return pcs | {who: secrecy_of(npc, npc.sheet.name) for who, npc in fight.npcs.items()}


def with_secrets(fight: Fight, wanted: Secrets) -> Fight:
    shown = fight.copy()
    for who, npc in shown.npcs.items():
        conceal(npc, wanted[who])
    return shown


def whose_secrecy(command: commands.Command) -> str:
    return command.who if isinstance(command, commands.Hide | commands.Mask | commands.SetSecret) else ""
