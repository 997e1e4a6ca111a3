"""What is done for a player whose timer runs out."""

from msgspec.structs import replace

from . import commands
from .default_choices import usual_result, usual_roll
from .fight import EDITION, Fight


def _default_command(fight: Fight, key: str, who: str) -> commands.Command:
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
    return replace(_default_command(fight.up_to_date(), key, who), edition=EDITION)
