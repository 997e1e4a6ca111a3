"""Undo, redo and change. Each appends entries whose parent skips back over what no longer happened."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import msgspec

from accounts.models import new_key
from combat.forms.revising import Revision
from combat.models import Entry
from combat.models.story import ancestry, page_ending_at
from combat.models.table import Table
from combat.services.errors import Refused
from combat.services.revision import Rerun, only_dice
from combat.services.ruleset import Outcome
from combat.services.working import counted

from .dice import fresh_dice
from .gate import Author, append, guarded_rules, running_at

_TAKES_BACK, _AGAIN = "The GM takes back ", " Played again, it has"


def _restore(
    table: Table, author: Author, kind: str, key: str, remark: str, standing: Sequence[Entry] = ()
) -> None:
    """`standing` are notes on things that stay as they are, such as timers, so their lines stay too."""
    running = running_at(table)
    encounter = running.encounter
    restored = encounter.entries.get(key=key)
    encounter.revision += 1
    if encounter.published and restored.number <= encounter.entries.get(key=encounter.published).number:
        encounter.published = ""
    words = {"summary": remark[:300], "remark": remark, "public_remark": remark}
    undid, parent, outcome = (
        running.head.key,
        key,
        Outcome(restored.read_state(table.ruleset), list[object]()),
    )
    for note in standing:
        append(table, _again(note, parent, Entry.Kind.NOTE), outcome, last=False)
        parent = running.head.key
    append(table, author.entry(kind, parent, undid=undid, **words), outcome)


def _take_back(
    table: Table, author: Author, undone: list[Entry], key: str, what: str, same_dice: bool
) -> None:
    encounter = running_at(table).encounter
    kept = only_dice(
        {**encounter.kept_dice, **{key: face for each in undone for key, face in each.dice.items()}}
    )
    dice = f"{_AGAIN} {'the same' if same_dice else 'fresh'} dice." if kept else ""
    encounter.kept_dice = kept if same_dice else {}
    since = takewhile(lambda each: each.key != undone[-1].key, ancestry(running_at(table).head))
    notes = [each for each in since if each.kind == Entry.Kind.NOTE and each.remark][::-1]
    _restore(table, author, Entry.Kind.UNDO, key, f"{_TAKES_BACK}{what}.{dice}", notes)


def undo(table: Table, author: Author, step_key: str | None, same_dice: bool) -> None:
    """`step_key` names the step that the GM was looking at, if they were looking."""
    author.require_gm()
    running = running_at(table)
    step = page_ending_at(running.head, table.ruleset).last_step
    if step is None:
        raise Refused("There is nothing to undo.")
    if step_key not in (None, step.key):
        raise Refused(f"Something has happened since. The last step is now {step.summary}.")
    undone = running.encounter.entries.get(key=step.key)
    what = "a ruling" if undone.private else undone.summary
    _take_back(table, author, [undone], undone.undid or undone.parent, what, same_dice)


def undo_from(table: Table, author: Author, entry_key: str, same_dice: bool) -> None:
    """Take back an entry and all that followed it."""
    author.require_gm()
    undone = []
    for entry in ancestry(running_at(table).head):
        undone.append(entry)
        if entry.key == entry_key and entry.parent:
            break
    else:
        raise Refused("That line can't be taken back: it is the start, or it is gone already.")
    _take_back(table, author, undone, undone[-1].parent, "a stretch of play", same_dice)


def redo(table: Table, author: Author, undo_key: str) -> None:
    author.require_gm()
    running = running_at(table)
    undone = page_ending_at(running.head, table.ruleset).last_undo
    if undone is None or undone.key != undo_key:
        raise Refused("There is nothing to redo.")
    key = running.encounter.entries.get(key=undone.key).undid
    what = undone.remark.removeprefix(_TAKES_BACK).partition(_AGAIN)[0]
    # Telling players of it would give a private undo away.
    author = replace(author, private=author.private or undone.private)
    _restore(table, author, Entry.Kind.REDO, key, f"The GM puts back {what}")


def _again(old: Entry, parent: str, kind: str) -> Entry:
    """An entry as it is told after a change, at its old place in time and under its old author."""
    kept = (
        "seat_id",
        "author",
        "by_gm",
        "moment",
        "summary",
        "remark",
        "public_remark",
        "reason",
        "private",
        "told",
    )
    return Entry(
        kind=kind, parent=parent, command_id=new_key(), **{name: getattr(old, name) for name in kept}
    )


def change(table: Table, author: Author, revision: Revision) -> Rerun:
    author.require_gm()
    running = running_at(table)
    encounter, before = running.encounter, running.head.key
    with guarded_rules(running):
        run = revision.run(fresh_dice(running))
    base, story = revision.start
    parent, state = base.key, base.read_state(table.ruleset)
    steps = {step.played.origin.key: step for step in run.steps}
    for old in story:
        if step := steps.get(old.key):
            entry, outcome = _again(old, parent, Entry.Kind.COMMAND), step.outcome
            entry.command, entry.dice = msgspec.json.encode(step.command), step.inputs
        elif old.kind != Entry.Kind.COMMAND:
            entry, outcome = _again(old, parent, Entry.Kind.NOTE), Outcome(state, [])
        else:
            continue
        append(table, entry, outcome, last=False)
        parent, state = entry.key, outcome.state
    returned = f" {counted(len(run.returned), 'later step')} must be played again." * bool(run.returned)
    remark = f"The GM {revision.words}.{returned}"
    # Under review, players never saw what it was before.
    vague = revision.changeable.secret or encounter.published
    public = f"The GM changes a result.{returned}" if vague else remark
    encounter.kept_dice, encounter.revision = run.source.kept, encounter.revision + 1
    words = {"summary": "the change of a result", "remark": remark, "public_remark": public}
    append(table, author.entry(Entry.Kind.CHANGE, parent, undid=before, **words), Outcome(state, []))
    return run
