"""What a fight's summary reads from stored states and events."""

from ..ruleset import Viewer, Vital
from . import events
from .fight import Fight
from .outlook import as_seen
from .sheet import STATS


def vitals(fight: Fight, viewer: Viewer) -> dict[str, Vital]:
    pcs = {
        who: Vital(pc.name, "PCs", sum(pc.pools[stat] for stat in STATS), pc.gone)
        for who, pc in fight.pcs.items()
    }
    return pcs | {
        who: Vital(
            npc.sheet.name if viewer.gm else npc.name,
            "NPCs",
            npc.health if viewer.gm or not npc.secret else None,
            npc.gone,
        )
        for who, npc in as_seen(fight, viewer).npcs.items()
    }


def period_closed(event: events.Event) -> str:
    return str(event.round - 1) if isinstance(event, events.RoundBegan) and event.round > 1 else ""


def dealer(event: events.Event) -> str | None:
    if isinstance(event, events.Landed):
        return event.card.who if event.card.kind == "attack" else next(iter(event.card.npcs), "")
    return "" if isinstance(event, events.Dealt) else None
