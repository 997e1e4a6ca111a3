"""A fight a step at a time: one from the journal, as a seat saw it, or a ruleset's example."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec

from accounts.models import Seat
from combat.memo import Memo
from combat.models import Encounter, Entry
from combat.models.story import ancestry, leaf_of
from combat.models.table import Table
from combat.services.ruleset import GM, Line, Viewer
from combat.services.rulesets import RULESETS, AnyRuleset, read_scene

from .chronicle import quoted, told_with_remarks
from .nesting import nested
from .parts import render
from .table import screens_for
from .view import View


@dataclass(frozen=True)
class Still:
    """One step, as HTML."""

    clock: str
    field: str
    lines: str
    # Each rule's number, its title and the line that teaches it.
    lessons: Sequence[tuple[str, str, str]] = ()


def _picture(
    ruleset: AnyRuleset, state: Any, viewer: Viewer, portrait_of: Callable[[str], str]
) -> tuple[str, str]:
    parts = screens_for(ruleset).still(ruleset.as_seen(state, viewer), viewer, portrait_of)
    view = View((), nested(("clock", "field"), parts), [], "", "")
    return view.html("clock"), view.html("field")


def _told(ruleset: AnyRuleset, number: int, lines: Sequence[Line]) -> str:
    beats = msgspec.to_builtins([beat for line in lines for beat in line.beats])
    return render("table/chronicle:entry", number, [], lines, [], beats, ruleset.name, [], False)


@dataclass(frozen=True)
class _Step:
    began: datetime
    # The entry whose state it shows.
    entry: str
    lines: tuple[Line, ...]
    # It stopped at a secret question. What follows joins it, since a seam would give that question away.
    unfinished: bool


_reels: Memo[tuple[_Step, ...]] = Memo(64)


def _add(steps: list[_Step], entry: Entry, ruleset: AnyRuleset, viewer: Viewer) -> None:
    joins = bool(steps) and steps[-1].unfinished
    if not (entry.events or entry.remark or joins or not steps):
        return
    state = entry.read_state(ruleset)
    leaf = leaf_of(entry, ruleset)
    told = ruleset.chronicle(leaf.events, ruleset.knowledge(state, viewer))
    lines = tuple(line for part in told_with_remarks(leaf, told, viewer.gm) for line in part)
    unfinished = screens_for(ruleset).waits_in_secret(state, viewer)
    if joins:
        steps[-1] = _Step(steps[-1].began, entry.key, steps[-1].lines + lines, unfinished)
    elif lines or not steps:
        steps.append(_Step(entry.told, entry.key, lines, unfinished))


def _steps(head: Entry, ruleset: AnyRuleset, viewer: Viewer) -> tuple[_Step, ...]:
    """The story is read once for each viewer, and after that only what has been added to it."""

    def make() -> tuple[_Step, ...]:
        steps: list[_Step] = []
        unread = []
        for entry in ancestry(head, with_states=True):
            unread.append(entry)
            if known := _reels.peek((entry.parent, viewer)):
                steps += known
                break
        for entry in reversed(unread):
            _add(steps, entry, ruleset, viewer)
        return tuple(steps)

    return _reels.get((head.key, viewer), make)


class Reel:
    """A step is an entry that told this seat something, so a secret move leaves no gap to count."""

    def __init__(self, table: Table, encounter: Encounter, seat: Seat) -> None:
        self._table, self._encounter, self._seat = table, encounter, seat
        viewer = table.viewer_of(encounter, seat)
        self._viewer = GM if viewer.gm else viewer
        if encounter.published and not viewer.gm:
            head = encounter.entries.get(key=encounter.published)
        else:
            head = encounter.entries.get(number=encounter.version)
        self._steps = _steps(head, table.ruleset, self._viewer)

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, index: int) -> Still:
        ruleset, step = self._table.ruleset, self._steps[index]
        state = self._encounter.entries.get(key=step.entry).read_state(ruleset)
        picture = _picture(ruleset, state, self._viewer, self._table.portrait_of)
        return Still(*picture, _told(ruleset, index + 1, step.lines) + self._written_during(index))

    def _written_during(self, index: int) -> str:
        writings = self._encounter.writings.order_by("created")
        if index:
            writings = writings.filter(created__gte=self._steps[index].began)
        if index + 1 < len(self):
            writings = writings.filter(created__lt=self._steps[index + 1].began)
        return "".join(quoted(each) for each in writings if each.is_for(self._seat))


@cache
def example_of(name: str) -> tuple[str, list[Still]]:
    """The demo's title, and its script as the engine plays it, with a lesson on each new rule."""
    ruleset = RULESETS[name]
    screens = screens_for(ruleset)
    scene = read_scene(files("combat").joinpath("scenes", ruleset.demo).read_bytes()).scene
    untaught = dict(screens.LESSONS)
    stills: list[Still] = []
    for state, events in screens.example(scene):
        if lines := ruleset.chronicle(events, ruleset.knowledge(state, GM)):
            rules = [line.rule for line in lines] + [
                rule for each in events for rule in screens.rules_in(each)
            ]
            lessons = [(rule, *untaught.pop(rule)) for rule in rules if rule in untaught]
            sums_open = _told(ruleset, len(stills) + 1, lines).replace("<details ", "<details open ")
            stills.append(Still(*_picture(ruleset, state, GM, lambda who: ""), sums_open, lessons))
    return scene.title, stills
