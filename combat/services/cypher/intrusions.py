"""GM intrusions and player intrusions (Y21)."""

from combat.services.core.errors import Refused

from . import commands, events, rounds
from .card import Card
from .exchange import Events
from .fight import Fight

_INTRUSION_XP = 2


def intrude(fight: Fight, command: commands.Intrude) -> Events:
    card = Card(command.card, "intrusion", fight.pc(command.who).id, "offered")
    return [events.CardOpened(rounds.open_card(fight, card))]


def propose(fight: Fight, command: commands.ProposeIntrusion) -> Events:
    pc = fight.pc(command.who)
    if not pc.xp:
        raise Refused(f"A player intrusion costs 1 XP, and {pc.name} has none.")
    return [events.CardOpened(rounds.open_card(fight, Card(command.card, "proposal", pc.id, "ruling")))]


def settle(fight: Fight, command: commands.SettleIntrusion) -> Events:
    card = fight.card(command.card)
    if card.kind not in ("intrusion", "proposal"):
        raise Refused("That card isn't an intrusion.")
    pc, xp = fight.pc(card.who), {}
    if not card.free and command.taken == (card.kind == "proposal"):
        if not pc.xp:
            raise Refused(f"That costs 1 XP, and {pc.name} has none.")
        xp[pc.id] = -1
    elif not card.free and command.taken:
        xp[pc.id] = _INTRUSION_XP - 1
        if any(each.standing and each is not pc for each in fight.pcs.values()):
            if command.share_with in ("", pc.id):
                raise Refused("One of the two XP goes to another PC. Say which.")
            xp[fight.pc(command.share_with).id] = 1
    for who, change in xp.items():
        fight.pcs[who].xp += change
    del fight.cards[card.id]
    return [events.IntrusionSettled(card, command.taken, xp)]
