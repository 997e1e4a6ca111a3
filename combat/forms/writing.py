"""Orders that write: a post, a narration added later, and an author's edit."""

from django.utils import timezone

from combat.models import Writing
from combat.models.writing import LONGEST_WRITING
from combat.services.errors import Forbidden, Malformed, Refused

from .orders import Intent, Order, Sitting


def _words(order: Order) -> str:
    text = order.text("text", LONGEST_WRITING)
    if not text:
        raise Malformed("Write something first.")
    return text


def _post(order: Order, sitting: Sitting) -> Intent:
    return Intent(writing=sitting.write(Writing.Kind.POST, _words(order), order.text("voice")))


def _narrate(order: Order, sitting: Sitting) -> Intent:
    running, ruleset = sitting.running, sitting.table.ruleset
    entry = running.encounter.entries.filter(key=order.text("entry")).first()
    events = entry.read_events(ruleset) if entry else []
    lines = ruleset.chronicle(events, ruleset.knowledge(running.state, sitting.viewer))
    subject = next(
        (line.subject for line in lines if line.subject and line.subject.card == order.text("card")), None
    )
    if subject is None:
        raise Refused("That exchange isn't in this fight.")
    if not sitting.viewer.may_act_for(subject.who):
        raise Forbidden("That isn't your character.")
    voice = "" if sitting.seat.is_gm else subject.who
    return Intent(
        writing=sitting.write(Writing.Kind.NARRATION, _words(order), voice, subject.card, subject.title)
    )


def _edit(order: Order, sitting: Sitting) -> Intent:
    writing = sitting.running.encounter.writings.filter(key=order.text("writing"), seat=sitting.seat).first()
    if writing is None:
        raise Forbidden("Only its author can edit that.")
    writing.text, writing.edited = _words(order), timezone.now()
    return Intent(writing=writing)


ORDERS = {"post": _post, "narrate": _narrate, "edit": _edit}
