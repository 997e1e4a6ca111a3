"""The fight as a player may know it, and what is done in their place by a timer."""

from msgspec.structs import replace

from combat.services.core.interfaces import Viewer

from . import commands
from .default_choices import usual_result, usual_roll
from .fight import EDITION, Fight


def as_seen(fight: Fight, viewer: Viewer) -> Fight:
    """Return the fight without the hidden, so that no option or refusal can give them away."""
    if viewer.gm or not any(npc.hidden for npc in fight.npcs.values()):
        return fight
    return replace(fight, npcs={who: npc for who, npc in fight.npcs.items() if not npc.hidden})


def _in_place_of(fight: Fight, key: str, who: str) -> commands.Command:
    card = fight.cards.get(key.rpartition("/")[0])
    if card is None:
        return commands.Pass(who, fight.round)
    if card.step == "offered":
        return commands.SettleIntrusion(
            card.id, True, next((key for key, pc in fight.pcs.items() if pc.standing and key != who), "")
        )
    if card.step == "check":
        return usual_roll(fight, card) or commands.Withdraw(card.id)
    if (payer := fight.pcs.get(card.reroll_payer)) and payer.standing and payer.xp:
        return commands.Reroll(card.id, payer.id, len(card.faces))
    return usual_result(fight, card)


def timeout_command(fight: Fight, key: str, who: str) -> commands.Command | None:
    return replace(_in_place_of(fight.up_to_date(), key, who), edition=EDITION)
