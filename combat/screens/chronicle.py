"""The chronicle, as one seat may read it."""

from typing import Any

import msgspec

from accounts.models import Seat
from combat.memo import Memo
from combat.models import Entry
from combat.models.story import Leaf, page_ending_at
from combat.models.table import Running, Table
from combat.services.ruleset import Line
from combat.services.stored import digest

from .parts import render

_LATEST_TONES = ("hit", "miss", "spell", "heal", "grave", "gm")
_LATEST = 3

_told: Memo[tuple[list[Line], str]] = Memo(16_384)


class Chronicle:
    def __init__(self, table: Table, running: Running, seat: Seat, last: Entry) -> None:
        self._ruleset = table.ruleset
        knowledge = table.ruleset.knowledge(running.state, table.viewer(seat))
        self.basis = digest(msgspec.json.encode((running.encounter.key, knowledge)))
        page = page_ending_at(last, table.ruleset)
        told = [(leaf.key, *self._tell(leaf, knowledge)) for leaf in page.leaves]
        self._lines = [line for _, lines, _ in told[-8:] for line in lines]
        self.entries = [(key, html) for key, lines, html in told if lines]
        self.earlier = render("table/chronicle:earlier", table.campaign.key, told[0][0]) if page.more else ""

    def _tell(self, leaf: Leaf, knowledge: Any) -> tuple[list[Line], str]:
        def make() -> tuple[list[Line], str]:
            undo = leaf.kind == Entry.Kind.UNDO
            lines = [Line(leaf.summary, "gm")] if undo else self._ruleset.chronicle(leaf.events, knowledge)
            return lines, render("table/chronicle:entry", leaf.key, lines, self._ruleset.name)

        return _told.get((leaf.key, self.basis), make)

    @property
    def latest(self) -> list[Line]:
        """What just happened, for a screen too small to show the chronicle beside the map."""
        lines: list[Line] = []
        for line in reversed(self._lines):
            if line.tone == "heading" and lines:
                break
            if line.tone in _LATEST_TONES:
                lines.append(line)
        return lines[:_LATEST][::-1]
