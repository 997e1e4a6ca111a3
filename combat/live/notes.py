"""Saving the GMs' notes, which two of them may be editing at once."""

from difflib import SequenceMatcher

from accounts.models import new_key
from combat.models import Notes
from combat.models.campaign import LONGEST_NOTES
from combat.presses.press import Press, SeatContext
from combat.services.core.errors import Refused


def save(press: Press, context: SeatContext) -> str:
    """Save the notes. If someone else has saved meanwhile, keep both texts and return a notice."""
    context.require_gm()
    notes, _ = Notes.objects.get_or_create(campaign=context.table.campaign)
    text, version, notice = press.text("text", LONGEST_NOTES), press.id, ""
    # A page's own unanswered saves are no conflict: a save takes its press's id as the version.
    if notes.version not in (press.text("version"), *press.after) and notes.text != text:
        new = _new_lines(notes.text, text)
        text, version = _with_lines(notes.text, new, context.seat.name), new_key()
        outcome = "Your new lines are added at their end" if new else "You added nothing new"
        notice = f"The notes were changed while you wrote. {outcome}, and nothing is deleted."
    notes.text, notes.version = text, version
    notes.save()
    return notice


def _new_lines(saved: str, edited: str) -> list[str]:
    lines = edited.splitlines()
    steps = SequenceMatcher(None, saved.splitlines(), lines).get_opcodes()
    return [line for kind, _, _, start, end in steps if kind != "equal" for line in lines[start:end]]


def _with_lines(saved: str, new: list[str], editor: str) -> str:
    both = "\n".join([saved, "", f"--- Written at the same time by {editor} ---", *new]) if new else saved
    if len(both) > LONGEST_NOTES:
        raise Refused(
            f"The notes were changed while you wrote, and with your lines they would pass {LONGEST_NOTES:,} "
            "characters. Yours are still in the box: shorten them."
        )
    return both
