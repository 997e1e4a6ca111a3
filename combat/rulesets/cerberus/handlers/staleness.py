"""What a page showed while its seat was declaring. Its orders say so, and may arrive much later."""

import msgspec

from combat.presses.press import Press, SeatContext
from combat.services.cerberus.fight import Fight
from combat.services.core.errors import Refused
from combat.services.core.storage import digest

_DIGEST_LENGTH = 8


def shown_state(context: SeatContext) -> dict[str, str]:
    """The fields that each order from the seat's boards carries: digests of what the seat can see."""
    fight: Fight = context.current.state
    shown = {
        "drafts": context.drafts.boards.get(fight.tick),
        "squares_taken": {each.id: each.at for each in fight.standing},
        "speech": fight.declarations.get(fight.speaker),
    }
    return {name: digest(msgspec.json.encode(value))[:_DIGEST_LENGTH] for name, value in shown.items()}


def _has_changed(press: Press, context: SeatContext, name: str) -> bool:
    return press.text(name) not in ("", shown_state(context)[name])


def check_drafts(press: Press, context: SeatContext) -> None:
    """A page with orders on their way can't know the drafts yet. Those must all be carried out instead."""
    if not press.after and _has_changed(press, context, "drafts"):
        raise Refused("Nothing is sealed: the board was changed on another screen. Check it.")


def check_squares(press: Press, context: SeatContext) -> None:
    if _has_changed(press, context, "squares_taken"):
        raise Refused("Someone has moved since you tapped. Look at the map again.")


def missed_speech(press: Press, context: SeatContext) -> bool:
    return _has_changed(press, context, "speech")
