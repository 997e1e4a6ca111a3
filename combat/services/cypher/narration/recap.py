"""What a fight's summary reads from its events."""

from combat.services.cypher import events
from combat.services.cypher.sheet import STATS


def period_ended_by(event: events.Event) -> str:
    return str(event.round - 1) if isinstance(event, events.RoundBegan) and event.round > 1 else ""


def damage_dealer(event: events.Event) -> str | None:
    if isinstance(event, events.RollAccepted):
        return event.card.who if event.card.kind == "attack" else next(iter(event.card.npcs), "")
    return "" if isinstance(event, events.Dealt) else None


def _beyond_pools(taken: int, shift: events.PoolChange) -> int:
    return max(0, taken - sum(shift.before[stat] for stat in STATS))


def overkill(event: events.Event) -> dict[str, int]:
    match event:
        case events.RollAccepted(wound=events.PoolChange() as wound):
            return {hit.who: _beyond_pools(hit.taken, wound) for hit in event.hits}
        case events.RollAccepted(card=card) if card.kind == "attack":
            return {hit.who: max(0, hit.taken - hit.before) for hit in event.hits}
        case events.Dealt(shift=events.PoolChange() as shift):
            return {event.who: _beyond_pools(event.taken, shift)}
        case events.Dealt():
            return {event.who: event.overkill}
    return {}
