"""A fight a step at a time: one from the journal, as a seat saw it, or a ruleset's example."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from importlib.resources import files
from operator import itemgetter
from typing import Any

from accounts.models import Seat
from combat.lru import LRUCache
from combat.models import Encounter, Entry, Writing
from combat.models.perspective import Perspective
from combat.models.story import ancestry, story_entry_of
from combat.models.table import Table
from combat.models.writing import BEFORE_HEADING
from combat.rulesets.registry import WEB_RULESETS
from combat.services.core.interfaces import GM, Line, Viewer
from combat.services.core.knowledge import build_knowledge
from combat.services.core.ruleset import AnyRuleset
from combat.services.rulesets import RULESETS, read_scene

from .chronicle import beats_of, quoted
from .fight_history import FightHistory
from .nesting import nested
from .parts import render
from .view import View


@dataclass(frozen=True)
class RenderedStep:
    """One step, as HTML."""

    clock: str
    field: str
    lines: str
    # Each rule's number, its title and the line that teaches it.
    lessons: Sequence[tuple[str, str, str]] = ()


def _picture(
    ruleset: AnyRuleset, state: Any, viewer: Viewer, portrait_of: Callable[[str], str]
) -> tuple[str, str]:
    parts = WEB_RULESETS[ruleset.name].render_snapshot(state, viewer, portrait_of)
    view = View(nested(("clock", "field"), parts), [], "", "")
    return view.html("clock"), view.html("field")


def _told(ruleset: AnyRuleset, key: object, lines: list[Line]) -> str:
    return render("table/chronicle:entry", key, [], lines, [], beats_of(lines), ruleset.name, [], None)


@dataclass(frozen=True)
class _Step:
    began: datetime
    # The entry whose state it shows.
    entry: str
    lines: tuple[Line, ...]
    # The next round's heading and what follows it, which come after the narration of these lines.
    next_round: tuple[Line, ...]
    # It stopped at a secret question. What follows joins it, since a seam would give that question away.
    unfinished: bool


_reels: LRUCache[tuple[_Step, ...]] = LRUCache(64)


def _add(steps: list[_Step], entry: Entry, perspective: Perspective) -> None:
    ruleset, joins = perspective.ruleset, bool(steps) and steps[-1].unfinished
    if not (entry.events or entry.remark or joins or not steps):
        return
    parts = [
        tuple(told.all) for _, told in perspective.told(story_entry_of(entry, ruleset)).timed(entry.told)
    ]
    lines, next_round, *_ = *parts, (), ()
    if steps and not (lines or joins):
        return
    unfinished = ruleset.has_secret_question(perspective.state_at(entry), perspective.viewer)
    if joins:
        steps[-1] = _Step(steps[-1].began, entry.key, steps[-1].lines + lines, next_round, unfinished)
    else:
        steps.append(_Step(entry.told, entry.key, lines, next_round, unfinished))


def _steps(head: Entry, perspective: Perspective) -> tuple[_Step, ...]:
    """The story is read once for each viewer, and after that only what has been added to it."""
    outlook = perspective.viewer, perspective.fingerprint

    def make() -> tuple[_Step, ...]:
        steps: list[_Step] = []
        unread = []
        for entry in ancestry(head):
            unread.append(entry)
            if known := _reels.get((entry.parent, outlook)):
                steps += known
                break
        for entry in reversed(unread):
            _add(steps, entry, perspective)
        return tuple(steps)

    return _reels.get_or_set((head.key, outlook), make)


class ReliveSteps:
    """A step is an entry that told this seat something, so a secret move leaves no gap to count."""

    def __init__(self, table: Table, encounter: Encounter, seat: Seat) -> None:
        self._table, self._encounter, self._seat = table, encounter, seat
        reading = FightHistory.for_seat(table, encounter, seat)
        viewer = GM if reading.viewer.gm else reading.viewer
        self._perspective = replace(reading.perspective, viewer=viewer, old_masks=True)
        self._steps = _steps(reading.current.head, self._perspective)

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, index: int) -> RenderedStep:
        ruleset, step, perspective = self._table.ruleset, self._steps[index], self._perspective
        state = perspective.state_at(self._encounter.entries.get(key=step.entry))
        parts = [(step.began, _told(ruleset, index + 1, list(step.lines)))]
        if step.next_round:
            parts.append(
                (step.began + BEFORE_HEADING, _told(ruleset, f"{index + 1}-next", list(step.next_round)))
            )
        parts += [(each.created, quoted(each, perspective)) for each in self._written_during(index)]
        lines = "".join(html for _, html in sorted(parts, key=itemgetter(0)))
        return RenderedStep(*_picture(ruleset, state, perspective.viewer, self._table.portrait_of), lines)

    def _written_during(self, index: int) -> list[Writing]:
        writings = self._encounter.writings.order_by("created")
        if index:
            writings = writings.filter(created__gte=self._steps[index].began)
        if index + 1 < len(self):
            writings = writings.filter(created__lt=self._steps[index + 1].began)
        return [each for each in writings if each.is_for(self._seat)]


@cache
def example_steps(name: str) -> tuple[str, list[RenderedStep]]:
    """The demo's title, and its script as the engine plays it, with a lesson on each new rule."""
    ruleset = RULESETS[name]
    screens = WEB_RULESETS[ruleset.name]
    scene = read_scene(files("combat").joinpath("scenes", ruleset.demo).read_bytes()).scene
    untaught = dict(screens.rule_explanations)
    stills: list[RenderedStep] = []
    for state, events in ruleset.scripts.frames(scene) if ruleset.scripts else ():
        if lines := ruleset.narrate(events, build_knowledge(ruleset.secrets(state), GM)):
            rules = [line.rule for line in lines] + [
                rule for each in events for rule in screens.rules_used_by(each)
            ]
            lessons = [(rule, *untaught.pop(rule)) for rule in rules if rule in untaught]
            sums_open = _told(ruleset, len(stills) + 1, lines).replace("<details ", "<details open ")
            stills.append(RenderedStep(*_picture(ruleset, state, GM, lambda who: ""), sums_open, lessons))
    return scene.title, stills
