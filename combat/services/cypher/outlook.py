"""The fight as a player may know it, and what is done in their place by an order or a timer."""

from msgspec.structs import replace

from ..errors import Refused
from ..ruleset import Viewer
from . import commands, respite
from .card import Card, Check, Choices
from .check import check_allowed, work_out
from .fight import Fight
from .landing import hits_of


def as_seen(fight: Fight, viewer: Viewer) -> Fight:
    """Without those who are hidden, so that no option or refusal can give them away."""
    if viewer.gm or not any(npc.hidden for npc in fight.npcs.values()):
        return fight
    return replace(fight, npcs={who: npc for who, npc in fight.npcs.items() if not npc.hidden})


def usual_roll(fight: Fight, card: Card) -> commands.Roll | None:
    """With the PC's usual defence, less its Effort if that can't be paid. None if it can't be made at all."""
    usual = fight.pcs[card.who].usual_defence if card.kind == "defence" else Check()
    for check in (usual, replace(usual, effort=0)):
        try:
            if card.ruling:
                check_allowed(fight, card, card.ruling, work_out(fight, card, card.ruling, check))
            return commands.Roll(card.id, check)
        except Refused:
            continue
    return None


def fall_back(fight: Fight, key: str, who: str) -> commands.Command | None:
    card = fight.cards.get(key.rpartition("/")[0])
    if card is None:
        return commands.Pass(who, fight.round)
    if card.kind == "recovery":
        return commands.Share(card.id, respite.usual_share(fight.pcs[who], card))
    if card.step == "offered":
        return commands.Settle(
            card.id, True, next((key for key, pc in fight.pcs.items() if pc.standing and key != who), "")
        )
    if card.step == "check":
        return usual_roll(fight, card) or commands.Withdraw(card.id)
    finishes = card.mode and any(hit.fate != "standing" for hit in hits_of(fight, card, Choices()))
    return commands.Accept(card.id, Choices(finish="incapacitate" if finishes else ""))
