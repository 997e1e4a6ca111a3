"""What a page showed while its seat was declaring. Its orders say so, and may arrive much later."""

import msgspec

from combat.forms.orders import Order, Sitting
from combat.services.cerberus.fight import Fight
from combat.services.core.errors import Refused
from combat.services.core.storage import digest

_DIGEST_LENGTH = 8


def shown_state(sitting: Sitting) -> dict[str, str]:
    """The fields that each order from the seat's boards carries: digests of what the seat can see."""
    fight: Fight = sitting.running.state
    shown = {
        "drafts": sitting.desk.drafts.get(fight.tick),
        "squares_taken": {each.id: each.at for each in fight.standing},
        "speech": fight.declarations.get(fight.speaker),
    }
    return {name: digest(msgspec.json.encode(value))[:_DIGEST_LENGTH] for name, value in shown.items()}


def _has_changed(order: Order, sitting: Sitting, name: str) -> bool:
    return order.text(name) not in ("", shown_state(sitting)[name])


def check_drafts(order: Order, sitting: Sitting) -> None:
    """A page with orders on their way can't know the drafts yet. Those must all be carried out instead."""
    if not order.after and _has_changed(order, sitting, "drafts"):
        raise Refused("Nothing is sealed: the board was changed on another screen. Check it.")


def check_squares(order: Order, sitting: Sitting) -> None:
    if _has_changed(order, sitting, "squares_taken"):
        raise Refused("Someone has moved since you tapped. Look at the map again.")


def missed_speech(order: Order, sitting: Sitting) -> bool:
    return _has_changed(order, sitting, "speech")
