"""The panel in which the GM changes a line of the chronicle, with a preview of what would follow."""

import re
from difflib import SequenceMatcher
from itertools import zip_longest
from random import Random

from msgspec import Struct

from combat.presses.line_change import LineChange
from combat.presses.press import SeatContext
from combat.services.core.errors import Malformed, Refused
from combat.services.core.interfaces import GM
from combat.services.core.knowledge import build_knowledge
from combat.services.core.resolution import DieRequest, Source
from combat.services.core.revision import Rerun

from .parts import render

_MAX_LINES = 30
_NUMBER = re.compile(r"\d+")


class Preview(Struct):
    words: str
    # Each line that would go or come, with its sign.
    lines: list[tuple[str, str]] = []
    # Whose number, which, before and after.
    numbers: list[tuple[str, str, str, str]] = []
    returned: list[str] = []
    new_dice: int = 0
    uncertain: bool = False
    # Why the change can't be made.
    refusal: str = ""


class _ExtremeDice(Source):
    """Gives every die its lowest face, or its highest, so that a preview rolls nothing."""

    def __init__(self, high: bool) -> None:
        super().__init__(Random(0))
        self._high = high

    def face(self, throw: DieRequest) -> int:
        return throw.sides if self._high else 1


def _merge_as_ranges(one: str, other: str) -> str | None:
    """Return two texts as one with ranges, as in “3–8”, or None if they differ in more than numbers."""
    if _NUMBER.sub("", one) != _NUMBER.sub("", other):
        return None
    others = iter(_NUMBER.findall(other))
    return _NUMBER.sub(lambda found: "–".join(sorted({found[0], next(others, found[0])}, key=int)), one)


def _build_preview(line_change: LineChange) -> Preview:
    context = line_change.context
    ruleset, state = context.table.ruleset, context.current.state
    known, named = build_knowledge(state.secrets, GM), context.perspective.resolve_names
    words = named(line_change.words)

    def texts(run: Rerun) -> list[str]:
        return [line.text for step in run.steps for line in ruleset.narrate(step.outcome.events, known)]

    try:
        low, high = line_change.run(_ExtremeDice(high=False)), line_change.run(_ExtremeDice(high=True))
    except Refused as refusal:
        return Preview(words, refusal=str(refusal))
    old_events = (entry.read_events(ruleset) for entry in line_change.start[1])
    old = [line.text for events in old_events for line in ruleset.narrate(events, known)]
    spans = [_merge_as_ranges(*pair) for pair in zip_longest(texts(low), texts(high), fillvalue="")]
    uncertain = None in spans
    new = [line for line in (spans[: spans.index(None)] if uncertain else spans) if line]
    lines: list[tuple[str, str]] = []
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            lines += [("−", line) for line in old[a:b]] + [("+", line) for line in new[c:d]]
    now, least, most = (ruleset.key_numbers(each) for each in (state, low.state, high.state))
    numbers = [
        (name, number, value, _merge_as_ranges(*after) or " or ".join(after))
        for name, own in now.items()
        for number, value in own.items()
        if (after := [each.get(name, {}).get(number, "gone") for each in (least, most)]) != [value, value]
    ]
    returned = [f"{named(played.origin.summary)}: {why}" for played, why in low.refused]
    return Preview(words, lines[:_MAX_LINES], numbers, returned, low.source.fresh_dice, uncertain)


def panel(context: SeatContext) -> str | None:
    panels, head = context.panels, context.current.head.key
    if not panels.entry:
        return None
    line_change = LineChange(context)
    try:
        line = line_change.line
        key = "preview", panels.entry, panels.line, panels.key, panels.value
        preview = context.current.derive(key, lambda: _build_preview(line_change)) if panels.key else None
    except (Refused, Malformed):
        return None
    return render("table/revision:panel", panels.entry, panels.line, line, preview, head)
