"""The story of a fight: the entries that lead to one, without those that were undone."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from combat.memo import Memo
from combat.services.rulesets import AnyRuleset

from .journal import Entry

PAGE = 40
_BATCH = 120


@dataclass(frozen=True)
class Leaf:
    """As much of an entry as the chronicle needs."""

    key: str
    parent: str
    created: datetime
    kind: str
    summary: str
    events: list[Any]


@dataclass(frozen=True)
class Page:
    # Oldest first, and only those with something to tell.
    leaves: tuple[Leaf, ...]
    more: bool
    last_step: Leaf | None


_pages: Memo[Page] = Memo(1024)


def _leaf(entry: Entry, ruleset: AnyRuleset) -> Leaf:
    return Leaf(entry.key, entry.parent, entry.created, entry.kind, entry.summary, entry.read_events(ruleset))


def _tells(leaf: Leaf) -> bool:
    return bool(leaf.events) or leaf.kind == Entry.Kind.UNDO


def ancestry(entry: Entry) -> Iterator[Entry]:
    """The entry and those before it in the story, newest first."""
    entries = Entry.objects.filter(encounter_id=entry.encounter_id).defer("state", "command", "dice")
    batch: dict[str, Entry] = {}
    yield entry
    while entry.parent:
        if entry.parent not in batch:
            number = entries.get(key=entry.parent).number
            batch = {each.key: each for each in entries.filter(number__range=(number - _BATCH, number))}
        entry = batch[entry.parent]
        yield entry


def page_ending_at(entry: Entry, ruleset: AnyRuleset) -> Page:
    """The cost doesn't grow with the journal: a page extends its parent's, or is read back to its length."""

    def make() -> Page:
        if before := _pages.peek(entry.parent):
            leaf = _leaf(entry, ruleset)
            leaves = (*before.leaves, leaf) if _tells(leaf) else before.leaves
            step = leaf if entry.kind == Entry.Kind.COMMAND else before.last_step
            return Page(leaves[-PAGE:], before.more or len(leaves) > PAGE, step)
        found: list[Leaf] = []
        step = None
        for each in ancestry(entry):
            leaf = _leaf(each, ruleset)
            step = step or (leaf if each.kind == Entry.Kind.COMMAND else None)
            if _tells(leaf):
                found.append(leaf)
            if len(found) > PAGE and step:
                break
        return Page(tuple(reversed(found[:PAGE])), len(found) > PAGE, step)

    return _pages.get(entry.key, make)


def last_step(head: Entry, ruleset: AnyRuleset) -> Leaf | None:
    """What an undo would take back."""
    return page_ending_at(head, ruleset).last_step
