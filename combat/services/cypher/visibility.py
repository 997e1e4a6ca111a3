"""The fight without the combatants who are hidden from a viewer."""

from msgspec.structs import replace

from combat.services.core.interfaces import Viewer

from .fight import Fight


def as_seen(fight: Fight, viewer: Viewer) -> Fight:
    """Return the fight without the hidden, so that no option or refusal can give them away."""
    if viewer.gm or not any(npc.hidden for npc in fight.npcs.values()):
        return fight
    return replace(fight, npcs={who: npc for who, npc in fight.npcs.items() if not npc.hidden})
