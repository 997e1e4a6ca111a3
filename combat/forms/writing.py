"""Orders that write: a post, a narration added later, and an author's edit."""

import re
from random import SystemRandom

from django.utils import timezone

from combat.models import Writing
from combat.models.writing import LONGEST_WRITING
from combat.services.dice import typed_dice
from combat.services.errors import Forbidden, Malformed, Refused
from combat.services.resolution import Record, Resolution, Source
from combat.services.working import write_sum

from .orders import Intent, Order, Sitting


def _words(order: Order) -> str:
    text = order.text("text", LONGEST_WRITING)
    if not text:
        raise Malformed("Write something first.")
    return text


def _post(order: Order, sitting: Sitting) -> Intent:
    writing = sitting.write(Writing.Kind.POST, _words(order), order.text("voice"))
    if order.text("to"):
        readers = {str(pk): seat for pk, seat in sitting.table.seats.items()}
        gone = "Whoever you are whispering to has left the table. Nothing was sent."
        writing.to = order.choice("to", readers, gone)
        writing.whispered, writing.about = True, f"whispers to {writing.to.name}"
    if slashed := re.fullmatch(r"/([a-z]+)\s*(.*)", writing.text, re.DOTALL | re.IGNORECASE):
        if slashed[1].lower() not in ("roll", "r", "secret"):
            raise Malformed(
                f"There is no /{slashed[1][:20]}. Try /roll d20 or /secret d20. Whispers have a menu."
            )
        notation, _, purpose = slashed[2].partition("#")
        roll = Resolution(0, Record(), Source(SystemRandom())).throw("", "", "", typed_dice(notation))
        writing.kind, writing.text = (
            Writing.Kind.ROLL,
            f"{purpose.strip()}{': ' * bool(purpose)}{write_sum(roll)}",
        )
        if slashed[1].lower() == "secret":
            writing.whispered, writing.to, writing.about = True, None, "rolls in secret"
        writing.about = writing.about or "rolls"
    return Intent(writing=writing)


def _narrate(order: Order, sitting: Sitting) -> Intent:
    running, ruleset = sitting.running, sitting.table.ruleset
    entry = running.encounter.entries.filter(key=order.text("entry")).first()
    events = entry.read_events(ruleset) if entry and entry.number <= running.head.number else []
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
    if writing.kind == Writing.Kind.ROLL:
        raise Refused("A roll can't be edited.")
    writing.text, writing.edited = _words(order), timezone.now()
    return Intent(writing=writing)


ORDERS = {"post": _post, "narrate": _narrate, "edit": _edit}
