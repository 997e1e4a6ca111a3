"""What a fight's summary reads from its events."""

from combat.services.cerberus import events
from combat.services.cerberus.fight import round_and_tick


def period_ended_by(event: events.Event) -> str:
    if isinstance(event, events.TickBegan) and event.tick > 1:
        return "{}·{}".format(*round_and_tick(event.tick - 1))
    return ""


def damage_dealer(event: events.Event) -> str | None:
    match event:
        case events.Blow():
            return event.attacker
        case events.AreaReleased():
            return event.who
        case events.DirectDamage():
            return ""
    return None


def overkill(event: events.Event) -> dict[str, int]:
    return {harm.who: max(0, harm.taken - harm.before) for harm in events.harms_in(event)}
