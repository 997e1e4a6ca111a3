"""Orders that write: a post, a narration added later, and an author's edit."""

import re
from random import SystemRandom

from django.db.models import Q
from django.utils import timezone

from combat.models import Writing
from combat.models.story import Leaf, leaf_of, leaves_before
from combat.models.writing import LONGEST_WRITING
from combat.services.core.dice import typed_dice
from combat.services.core.errors import Forbidden, Malformed, Refused
from combat.services.core.interfaces import Line, Subject
from combat.services.core.resolution import Record, Resolution, Source
from combat.services.core.storage import digest
from combat.services.core.working import write_sum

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
            writing.whispered, writing.to, writing.to_gms = True, None, True
            writing.about = "rolls in secret"
        writing.about = writing.about or "rolls"
    return Intent(writing=writing)


def _subject(lines: list[Line], card: str) -> Subject:
    subject = next((line.subject for line in lines if line.subject and line.subject.card == card), None)
    if subject is None:
        raise Refused("That exchange isn't in this fight.")
    return subject


def _ended_last_round(sitting: Sitting, leaf: Leaf) -> bool:
    """Whether the entry began a new round, in which nothing has happened yet."""
    told = sitting.perspective.told
    latest = next(
        each for each in leaves_before(sitting.running.head, sitting.table.ruleset) if told(each).all
    )
    return latest.anchor == leaf.anchor and len(told(leaf).timed(leaf.created)) > 1


def _narrate(order: Order, sitting: Sitting) -> Intent:
    running, ruleset, perspective = sitting.running, sitting.table.ruleset, sitting.perspective
    anchor, card = order.text("entry"), order.text("card")
    entries = running.encounter.entries.filter(
        Q(key=anchor) | Q(origin=anchor), number__lte=running.head.number
    )
    entry = entries.order_by("number").last() if anchor else None
    if entry is None:
        raise Refused("That exchange isn't in this fight.")
    leaf = leaf_of(entry, ruleset)
    who = _subject(perspective.told(leaf).lines, card).who
    if not sitting.viewer.may_act_for(who):
        raise Forbidden("That isn't your character.")
    title = _subject(ruleset.chronicle(leaf.events, perspective.knowledge_to_store(leaf)), card).title
    writing = sitting.write(
        Writing.Kind.NARRATION, _words(order), "" if sitting.seat.is_gm else who, card, title
    )
    return Intent(writing=writing, filed_after=leaf.created if _ended_last_round(sitting, leaf) else None)


def _edit(order: Order, sitting: Sitting) -> Intent:
    writing = sitting.running.encounter.writings.filter(key=order.text("writing"), seat=sitting.seat).first()
    if writing is None:
        raise Forbidden("Only its author can edit that.")
    if writing.kind == Writing.Kind.ROLL:
        raise Refused("A roll can't be edited.")
    if order.text("version") not in ("", digest(writing.text.encode())):
        raise Refused("You have changed this on another screen since. Save again to replace that with this.")
    writing.text, writing.edited = _words(order), timezone.now()
    return Intent(writing=writing)


ORDERS = {"post": _post, "narrate": _narrate, "edit": _edit}
