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
_STEPS = (Entry.Kind.COMMAND, Entry.Kind.CHANGE)


@dataclass(frozen=True)
class Leaf:
    """As much of an entry as the chronicle needs."""

    key: str
    parent: str
    created: datetime
    kind: str
    summary: str
    remark: str
    public_remark: str
    reason: str
    private: bool
    events: list[Any]


@dataclass(frozen=True)
class Page:
    # Oldest first, and only those with something to tell.
    leaves: tuple[Leaf, ...] = ()
    more: bool = False
    # What an undo would take back, and the undo that a redo would.
    last_step: Leaf | None = None
    last_undo: Leaf | None = None

    def followed_by(self, leaf: Leaf) -> "Page":
        leaves = (*self.leaves, leaf) if leaf.events or leaf.remark else self.leaves
        step = leaf if leaf.kind in _STEPS else self.last_step
        undo = leaf if leaf.kind == Entry.Kind.UNDO else None if leaf.kind in _STEPS else self.last_undo
        return Page(leaves[-PAGE:], self.more or len(leaves) > PAGE, step, undo)


_pages: Memo[Page] = Memo(768)


def leaf_of(entry: Entry, ruleset: AnyRuleset) -> Leaf:
    words = entry.summary, entry.remark, entry.public_remark, entry.reason
    return Leaf(
        entry.key, entry.parent, entry.told, entry.kind, *words, entry.private, entry.read_events(ruleset)
    )


def ancestry(entry: Entry, with_states: bool = False) -> Iterator[Entry]:
    """The entry and those before it in the story, newest first."""
    yield entry
    entries = Entry.objects.filter(encounter_id=entry.encounter_id)
    entries = entries if with_states else entries.defer("state")
    batch: dict[str, Entry] = {}
    while entry.parent:
        if entry.parent not in batch:
            number = entries.get(key=entry.parent).number
            batch = {each.key: each for each in entries.filter(number__range=(number - _BATCH, number))}
        entry = batch[entry.parent]
        yield entry


def page_ending_at(entry: Entry, ruleset: AnyRuleset) -> Page:
    """The cost doesn't grow with the journal: a page extends its parent's, or is read back to its length."""

    def make() -> Page:
        page, unread, telling = Page(), [], 0
        for each in ancestry(entry):
            unread.append(leaf_of(each, ruleset))
            telling += bool(each.events or each.remark)
            # Taken out, or a busy table's old pages would crowd out a quiet one's latest.
            if known := _pages.take(each.parent):
                page = known
                break
            if telling > PAGE and any(leaf.kind in _STEPS for leaf in unread):
                break
        for leaf in reversed(unread):
            page = page.followed_by(leaf)
        return page

    return _pages.get(entry.key, make)
