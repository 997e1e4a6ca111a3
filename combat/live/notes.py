"""Saving the GMs' notes, which two of them may be editing at once."""

from accounts.models import new_key
from combat.forms.orders import Order, Sitting
from combat.models import Notes
from combat.models.campaign import LONGEST_NOTES
from combat.services.errors import Refused


def save(order: Order, sitting: Sitting) -> str:
    """Gives a notice if someone else has saved since this edit began. Both texts are then kept."""
    sitting.require_gm()
    notes, _ = Notes.objects.get_or_create(campaign=sitting.table.campaign)
    text, version, notice = order.text("text", LONGEST_NOTES), order.id, ""
    # A page's own unanswered saves are no conflict: a save takes its order's id as the version.
    if notes.version not in (order.text("version"), *order.after) and notes.text != text:
        text, version = _both(notes.text, text, sitting.seat.name), new_key()
        notice = "The notes were changed while you wrote. Your new lines are added at their end."
    notes.text, notes.version = text, version
    notes.save()
    return notice


def _both(saved: str, edited: str, editor: str) -> str:
    """The saved text, and under a heading those lines of the edited one that it lacks."""
    known = set(saved.splitlines())
    new = [line for line in edited.splitlines() if line not in known]
    both = "\n".join([saved, "", f"--- Written at the same time by {editor} ---", *new]) if new else saved
    if len(both) > LONGEST_NOTES:
        raise Refused(
            f"The notes were changed while you wrote, and with your lines they would pass {LONGEST_NOTES:,} "
            "characters. Yours are still in the box: shorten them."
        )
    return both
