"""A whole fight as one seat may read it, for the summary and the exports."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from accounts.models import Seat
from combat.models import Encounter, Entry, Writing
from combat.models.story import Leaf, ancestry, leaf_of
from combat.models.table import Running, Table
from combat.services.ruleset import Line, Viewer
from combat.services.rulesets import AnyRuleset

from .chronicle import told_with_remarks


@dataclass
class Reading:
    ruleset: AnyRuleset
    # As `viewer` sees it.
    running: Running
    seat: Seat
    viewer: Viewer

    @classmethod
    def of(cls, table: Table, encounter: Encounter, seat: Seat) -> "Reading":
        head = encounter.entries.get(number=encounter.version)
        whole = Running(encounter, head, head.read_state(table.ruleset), [])
        viewer = table.viewer_of(encounter, seat)
        return cls(table.ruleset, whole.seen_by(viewer, table.ruleset), seat, viewer)

    @cached_property
    def knowledge(self) -> Any:
        return self.ruleset.knowledge(self.running.state, self.viewer)

    @cached_property
    def story(self) -> list[tuple[Entry, Leaf]]:
        """Oldest first, and only entries with something to tell."""
        entries = [each for each in ancestry(self.running.head) if each.events or each.remark]
        return [(each, leaf_of(each, self.ruleset)) for each in reversed(entries)]

    def lines(self, leaf: Leaf) -> list[Line]:
        parts = told_with_remarks(leaf, self.ruleset.chronicle(leaf.events, self.knowledge), self.viewer.gm)
        return [line for part in parts for line in part]

    def passages(self) -> list[Line | Writing]:
        timed: list[tuple[Any, Line | Writing]] = [
            (leaf.created, line) for _, leaf in self.story for line in self.lines(leaf)
        ]
        timed += [
            (each.created, each)
            for each in self.running.encounter.writings.order_by("id")
            if each.is_for(self.seat)
        ]
        return [passage for _, passage in sorted(timed, key=lambda pair: pair[0])]
