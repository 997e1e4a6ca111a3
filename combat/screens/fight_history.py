"""A whole fight as one seat may read it, for the summary and the exports."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from operator import itemgetter

from accounts.models import Seat
from combat.models import Encounter, Entry, Writing
from combat.models.perspective import Perspective
from combat.models.story import StoryEntry, ancestry, story_entry_of
from combat.models.table import CurrentFight, Table
from combat.services.core.interfaces import Line, Viewer
from combat.services.core.ruleset import AnyRuleset


@dataclass
class FightHistory:
    ruleset: AnyRuleset
    # As `viewer` sees it.
    current: CurrentFight
    seat: Seat
    viewer: Viewer

    @classmethod
    def for_seat(cls, table: Table, encounter: Encounter, seat: Seat) -> "FightHistory":
        head = encounter.entries.get(number=encounter.version)
        whole = CurrentFight(encounter, head, head.read_state(table.ruleset), [])
        viewer = table.viewer_of(encounter, seat)
        return cls(table.ruleset, whole.seen_by(viewer, table.ruleset), seat, viewer)

    @cached_property
    def perspective(self) -> Perspective:
        return self.current.perspective(self.viewer, self.ruleset)

    @cached_property
    def story(self) -> list[tuple[Entry, StoryEntry]]:
        """Oldest first, and only entries with something to tell."""
        entries = [each for each in ancestry(self.current.head) if each.events or each.remark]
        return [(each, story_entry_of(each, self.ruleset)) for each in reversed(entries)]

    def passages(self) -> list[Line | Writing]:
        story_entries = (story_entry for _, story_entry in self.story)
        told = [
            part
            for story_entry in story_entries
            for part in self.perspective.told(story_entry).timed(story_entry.created)
        ]
        timed: list[tuple[datetime, Line | Writing]] = [(at, line) for at, part in told for line in part.all]
        writings = self.current.encounter.writings.order_by("id")
        timed += [(each.created, each) for each in writings if each.is_for(self.seat)]
        return [passage for _, passage in sorted(timed, key=itemgetter(0))]
