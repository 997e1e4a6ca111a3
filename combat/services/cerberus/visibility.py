"""The fight without the combatants who are hidden from a viewer."""

from msgspec.structs import replace

from combat.services.core.interfaces import Viewer
from combat.services.core.resolution import Prompt

from .fight import Fight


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
