"""Detecting a press that was made on an outdated board, since presses may arrive late."""

import msgspec

from combat.presses.press import Press, SeatContext
from combat.services.cerberus.fight import Fight
from combat.services.core.errors import Refused
from combat.services.core.storage import digest

_DIGEST_LENGTH = 8


def page_digests(context: SeatContext) -> dict[str, str]:
    """Return digests of what the seat can see, which each press on its boards sends back."""
    fight: Fight = context.current.state
    shown = {
        "drafts": context.drafts.boards.get(fight.tick),
        "squares_taken": {each.id: each.at for each in fight.standing},
        "speech": fight.declarations.get(fight.speaker),
    }
    return {name: digest(msgspec.json.encode(value))[:_DIGEST_LENGTH] for name, value in shown.items()}


def _has_changed(press: Press, context: SeatContext, name: str) -> bool:
    return press.text(name) not in ("", page_digests(context)[name])


def check_drafts(press: Press, context: SeatContext) -> None:
    """Refuse to seal drafts that changed elsewhere. A page with unanswered presses can't know them yet."""
    if not press.after and _has_changed(press, context, "drafts"):
        raise Refused("Nothing is sealed: the board was changed on another screen. Check it.")


def check_squares(press: Press, context: SeatContext) -> None:
    if _has_changed(press, context, "squares_taken"):
        raise Refused("Someone has moved since you tapped. Look at the map again.")


def missed_speech(press: Press, context: SeatContext) -> bool:
    return _has_changed(press, context, "speech")
